#include "ddc/dictionary.h"

#include <stdlib.h>

#include "tensor/linalg.h"

enum {
    FEWEST_PRODUCTS = 200, // proposed in a round, if there are as many
    PRODUCTS_AN_OUTPUT = 8
};

typedef struct {
    size_t term, variable;
    uint64_t key; // the same for any order of the same factors
    double promise;
} product;

static int by_key(const void *a, const void *b)
{
    const product *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->term > right->term) - (left->term < right->term);
}

static int by_promise(const void *a, const void *b)
{
    const double left = ((const product *)a)->promise, right = ((const product *)b)->promise;
    return left != right ? (left < right) - (left > right) : by_key(a, b);
}

// List each product of a term and a variable that is not yet a term, once.
static size_t list_products(const cm_expansion *expansion, uint64_t *keys, product *products)
{
    const size_t terms = cm_term_count(expansion), first = 1 + expansion->variables;
    cm_random random = {0};
    size_t count = 0, kept = 0;
    for (size_t term = 1; term < terms; term++) {
        const cm_basis *basis = term < first ? NULL : &expansion->bases[term - first];
        keys[term] = basis && basis->kind == CM_BASIS_PRODUCT
                         ? keys[basis->factors[0]] + keys[basis->factors[1]]
                         : cm_random_bits(&random);
    }
    for (size_t term = 1; term < terms; term++) {
        products[count++] = (product){.key = keys[term]};
        for (size_t variable = 1; variable < first; variable++)
            products[count++] = (product){term, variable, keys[term] + keys[variable], 0};
    }
    qsort(products, count, sizeof *products, by_key);
    for (size_t i = 0; i < count; i++)
        if (products[i].term && (i == 0 || products[i].key != products[i - 1].key))
            products[kept++] = products[i];
    return kept;
}

typedef struct {
    const cogmap_context *context;
    const cm_expansion *expansion;
    const cm_sample *sample;
    double *errors;   // each output's sum of squared residuals
    double *promises; // terms x variables
} ranking;

// A product's promise is its largest squared correlation with an output's residuals.
static cogmap_status weigh_products(void *data, cm_range terms, cogmap_error *error)
{
    const ranking *job = data;
    const cm_sample *sample = job->sample;
    const size_t d = job->expansion->variables, outputs = job->expansion->outputs,
                 rows = sample->rows;
    CM_SCRATCH(arena);
    double *values = CM_NEW(arena, double, (rows * d)),
           *cross = CM_NEW(arena, double, (d * outputs));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t term = CM_MAX(terms.begin, 1); term < terms.end; term++) {
        CM_TRY(cm_check_cancelled(job->context, error));
        double *restrict squares = job->promises + term * d;
        for (size_t n = 0; n < rows; n++) {
            const double *row = sample->design + n * sample->terms;
            for (size_t j = 0; j < d; j++) {
                values[n * d + j] = row[term] * row[1 + j];
                squares[j] += values[n * d + j] * values[n * d + j];
            }
        }
        cm_matmul(CM_TRANSPOSED, CM_AS_IS, d, outputs, rows, values, sample->residuals, 0, cross);
        for (size_t j = 0; j < d; j++) {
            double best = 0;
            for (size_t o = 0; o < outputs; o++)
                best = fmax(best, fabs(cross[j * outputs + o]) / sqrt(job->errors[o] + 1e-300));
            squares[j] = squares[j] > 0 ? best * best / squares[j] : 0;
        }
    }
    return COGMAP_OK;
}

static cogmap_status rank_products(cogmap_context *context, const cm_expansion *expansion,
                                   const cm_sample *sample, product *products, size_t count,
                                   cogmap_error *error)
{
    const size_t d = expansion->variables, outputs = expansion->outputs;
    CM_SCRATCH(arena);
    ranking job = {context, expansion, sample, CM_NEW(arena, double, outputs),
                   CM_NEW(arena, double, (sample->terms * d))};
    CM_TRY(cm_arena_check(arena, error));
    for (size_t at = 0; at < sample->rows * outputs; at++)
        job.errors[at % outputs] += sample->residuals[at] * sample->residuals[at];
    CM_TRY(cm_run_shares(context, sample->terms, weigh_products, &job, error));
    for (size_t i = 0; i < count; i++)
        products[i].promise = job.promises[products[i].term * d + products[i].variable - 1];
    qsort(products, count, sizeof *products, by_promise);
    return COGMAP_OK;
}

cogmap_status cm_propose_products(cogmap_context *context, cm_dictionary *dictionary,
                                  const cm_sample *sample, cogmap_error *error)
{
    cm_expansion *expansion = &dictionary->expansion;
    CM_SCRATCH(arena);
    uint64_t *keys = CM_NEW(arena, uint64_t, dictionary->stride);
    product *products = CM_NEW(arena, product, dictionary->stride * (1 + expansion->variables));
    CM_TRY(cm_arena_check(arena, error));
    const size_t wanted = PRODUCTS_AN_OUTPUT * CM_MIN(expansion->outputs, expansion->variables);
    size_t room = CM_MIN(CM_MAX(FEWEST_PRODUCTS, wanted), CM_MOST_BASES - expansion->basis_count);

    // Two degrees at once if there is room, as an odd function gains nothing from an even one.
    for (int degree = 0; degree < 2; degree++) {
        const size_t count = list_products(expansion, keys, products);
        if (count > room && degree > 0)
            break;
        if (count > room)
            CM_TRY(rank_products(context, expansion, sample, products, count, error));
        for (const product *p = products; p < products + count && room > 0; p++, room--)
            cm_add_basis(
                expansion,
                (cm_basis){CM_BASIS_PRODUCT, 2, {(int64_t)p->term, (int64_t)p->variable}, 0},
                (cm_basis_shape){0});
    }
    return COGMAP_OK;
}

void cm_mark_nonlinear_terms(const cm_dictionary *dictionary, size_t output, bool *is_read)
{
    const cm_expansion *expansion = &dictionary->expansion;
    for (size_t k = expansion->basis_count; k-- > 0;) {
        const size_t term = 1 + expansion->variables + k;
        is_read[term] |= dictionary->weights[output * dictionary->stride + term] != 0;
        for (int64_t i = 0; is_read[term] && i < expansion->bases[k].arity; i++)
            is_read[expansion->bases[k].factors[i]] = true;
    }
}

cogmap_status cm_dictionary_prune(cm_dictionary *dictionary, cogmap_error *error)
{
    cm_expansion *expansion = &dictionary->expansion;
    const size_t first = 1 + expansion->variables, terms = cm_term_count(expansion);
    CM_SCRATCH(arena);
    bool *is_read = CM_NEW(arena, bool, terms);
    int64_t *places = CM_NEW(arena, int64_t, terms);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t output = 0; output < expansion->outputs; output++)
        cm_mark_nonlinear_terms(dictionary, output, is_read);

    expansion->basis_count = 0;
    for (size_t term = 0; term < terms; term++) {
        places[term] = (int64_t)CM_MIN(term, cm_term_count(expansion));
        if (term < first || !is_read[term])
            continue;
        cm_basis basis = expansion->bases[term - first];
        for (int64_t i = 0; i < basis.arity; i++)
            basis.factors[i] = places[basis.factors[i]];
        cm_add_basis(expansion, basis, expansion->shapes[term - first]);
        for (size_t output = 0; output < expansion->outputs; output++) {
            double *weights = dictionary->weights + output * dictionary->stride;
            const double weight = weights[term];
            weights[term] = 0;
            weights[places[term]] = weight;
        }
    }
    return COGMAP_OK;
}
