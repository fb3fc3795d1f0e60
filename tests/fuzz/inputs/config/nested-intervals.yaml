workload: command
implementations: {serial: {run: [true]}}
time: '(((a{999}){999}[]){]){999})'
