// The networks' product kernel beside OpenBLAS's sgemm, on one core: what the machine can do.
#include <cblas.h>

#include "shorthand.h"
#include "tensor/blas_threads.h"
#include "tensor/gemm.h"

enum {
    REPEATS = 9,
    LARGEST = 1024
};

static const struct {
    size_t m, n, k;
} shapes[] = {{24, 16, 16}, {24, 32, 32}, {24, 64, 64}, {24, 64, 128}, {LARGEST, LARGEST, LARGEST}};

static _Alignas(CM_LINE) float a[LARGEST * LARGEST], b[LARGEST * LARGEST], c[LARGEST * LARGEST];

static void multiply_by_blas(cm_isa isa, const cm_product *p)
{
    (void)isa;
    const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, p->a, k, p->b, n, 0, p->c,
                n);
}

static void multiply_by_kernel(cm_isa isa, const cm_product *p)
{
    cm_dispatch(isa, cm_gemm)(p);
}

static double gigaflops(void (*multiply)(cm_isa, const cm_product *), cm_isa isa,
                        const cm_product *p)
{
    const size_t flops = 2 * p->m * p->n * p->k, calls = cm_divide_up(2000000000, flops);
    double rates[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        const double start = seconds_now();
        for (size_t call = 0; call < calls; call++)
            multiply(isa, p);
        rates[i] = 1e-9 * (double)(flops * calls) / (seconds_now() - start);
    }
    return quantile(rates, REPEATS, 0.5);
}

int main(void)
{
    cogmap_context *context;
    MUST(cogmap_context_create(NULL, &context, &bench_error));
    for (size_t i = 0; i < CM_COUNT(a); i++)
        a[i] = b[i] = (float)(i % 7) - 3;
    printf("| m x n x k | sgemm, GFLOP/s | our kernel (%s) |\n|---|---|---|\n",
           cogmap_context_instruction_set(context));
    MUST(cm_blas_enter(&bench_error));
    for (size_t i = 0; i < CM_COUNT(shapes); i++) {
        const size_t m = shapes[i].m, n = shapes[i].n, k = shapes[i].k;
        const cm_product product = {m, n, k, a, b, c, .a_stride = k, .b_stride = n, .c_stride = n};
        printf("| %zu x %zu x %zu | %.0f |", m, n, k,
               gigaflops(multiply_by_blas, context->isa, &product));
        if (m < LARGEST) // networks hand it only blocks that fit in the cache
            printf(" %.0f", gigaflops(multiply_by_kernel, context->isa, &product));
        puts(" |");
    }
    cm_blas_leave();
    cogmap_context_release(context);
    return EXIT_SUCCESS;
}
