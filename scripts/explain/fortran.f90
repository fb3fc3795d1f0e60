! Causes of openmp.c, in Fortran. planted.h says what the program prints.
module causes
    use, intrinsic :: iso_fortran_env, only: int64
    use omp_lib
    implicit none
    integer, parameter :: steps = 20, items = 960
    integer(int64) :: total = 0
    integer :: rounds
contains
    pure integer(int64) function compute(seed, length) result(state)
        integer, intent(in) :: seed, length
        integer :: i
        state = seed
        do i = 1, length
            state = iand(ieor(state, 12345_int64) * 48271, 2147483647_int64)
        end do
    end function

    subroutine serial
        integer :: i
        total = total + compute(0, rounds / 4)
        !$omp parallel do schedule(static) reduction(+: total)
        do i = 1, items
            total = total + compute(i, rounds / items * 3 / 4)
        end do
    end subroutine

    subroutine turns
        integer :: step, i
        !$omp parallel reduction(+: total)
        do step = 1, steps
            !$omp do schedule(static)
            do i = 1, items
                total = total + compute(i, 2 * rounds / steps / items * &
                                        merge(i, items - i, mod(step, 2) == 0) / items)
            end do
        end do
        !$omp end parallel
    end subroutine

    subroutine lock
        integer :: i
        !$omp parallel do schedule(dynamic) reduction(+: total)
        do i = 1, items
            total = total + compute(i, rounds / items / 4)
            !$omp critical
            total = total + compute(i, rounds / items * 3 / 4)
            !$omp end critical
        end do
    end subroutine

    subroutine dynamic
        integer :: i
        !$omp parallel do schedule(dynamic) reduction(+: total)
        do i = 1, rounds / 40
            total = total + compute(i, 40)
        end do
    end subroutine

    subroutine bandwidth
        integer(int64), allocatable :: words(:, :)
        integer :: sweep, i
        allocate(words(8, 2**22))
        !$omp parallel do schedule(static)
        do i = 1, size(words, 2)
            words(1, i) = 1
        end do
        do sweep = 1, rounds / 2**21
            !$omp parallel do schedule(dynamic, 2**14) reduction(+: total)
            do i = 1, size(words, 2)
                words(1, i) = i + sweep
                total = total + words(1, i)
            end do
        end do
    end subroutine

    subroutine sharing
        integer, save :: counters(0:1023)
        integer :: i, j, own
        !$omp parallel do schedule(dynamic) private(own) reduction(+: total)
        do i = 1, items
            own = mod(omp_get_thread_num(), size(counters))
            do j = 1, rounds / items / 16
                total = total + compute(j, 16)
                !$omp atomic
                counters(own) = counters(own) + 1
            end do
        end do
    end subroutine
end module

program planted
    use causes
    implicit none
    character(100) :: names
    integer :: at, left

    call get_command_argument(1, names)
    left = 1 + count([(names(at:at) == '+', at = 1, len(names))])
    rounds = 120000000 / left
    call show('serial', seconds('serial', serial))
    call show('imbalance', seconds('turns', turns))
    call show('overhead', seconds('lock', lock) + seconds('dynamic', dynamic))
    call show('communication', 0d0)
    call show('contention', seconds('bandwidth', bandwidth))
    call show('extra_work', seconds('sharing', sharing))
    if (left /= 0) error stop 'unknown cause'
    print '(a, i0)', 'checksum ', total
contains
    ! Runs a cause, if it is named.
    double precision function seconds(name, run)
        character(*), intent(in) :: name
        procedure(serial) :: run
        seconds = 0
        if (index(names, name) == 0) return
        left = left - 1
        seconds = omp_get_wtime()
        call run
        seconds = omp_get_wtime() - seconds
    end function

    subroutine show(column, time)
        character(*), intent(in) :: column
        double precision, intent(in) :: time
        print '(a, f12.6)', column, time
    end subroutine
end program
