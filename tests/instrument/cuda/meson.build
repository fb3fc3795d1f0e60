# The cuda collector.
