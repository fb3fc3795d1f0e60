// Exceptions that are caught inside a region, and a task whose data needs a copy constructor.
#include <cstdio>
#include <stdexcept>
#include <string>

static int checked(int i)
{
    if (i % 3 == 0)
        throw std::runtime_error("a multiple of three");
    return i;
}

int main()
{
    int sum = 0;
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 30; i++) {
        std::string text(40, 'x');
        try {
            text.resize(checked(i));
        } catch (const std::runtime_error &error) {
            text = error.what();
        }
#pragma omp task firstprivate(text) shared(sum)
        try {
            checked(static_cast<int>(text.size()) - 1);
        } catch (const std::runtime_error &) {
#pragma omp atomic
            sum += static_cast<int>(text.size());
        }
    }
    return std::printf("answer %d\n", sum) < 0;
}
