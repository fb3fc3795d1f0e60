! Fortran has lock functions of its own, and the workshare construct.
program constructs
  use omp_lib
  implicit none
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest
  integer :: i, step, locked, depths, total, cells(100)

  call omp_init_lock(lock)
  call omp_init_nest_lock(nest)
  locked = 0
  depths = 0
  total = 0
  do step = 1, 3
    !$omp parallel
    !$omp workshare
    cells = step
    !$omp end workshare
    !$omp do schedule(dynamic) reduction(+:total)
    do i = 1, 100
      total = total + cells(i)
      if (.not. omp_test_lock(lock)) call omp_set_lock(lock)
      locked = locked + 1
      call omp_unset_lock(lock)
      call omp_set_nest_lock(nest)
      depths = depths + omp_test_nest_lock(nest)
      call omp_unset_nest_lock(nest)
      call omp_unset_nest_lock(nest)
    end do
    !$omp end parallel
  end do
  print '(a, 3(1x, i0))', 'answer', total, locked, depths
end program
