// The past is cut into bands of age, each a few times as long as the last, and each offers its best
// match. So a keyframe is tied both to its latest visit, which the motion can vouch for, and to old
// ones, which make the graph stiff.
#include "slam/revisits.h"

#include "analysis/statistics.h"
#include "tensor/gemm.h"

enum {
    NEIGHBOUR = 4, // a revisit is more alike than a quarter of the keyframes this far apart
    BAND_GROWTH = 3,
    MOST_BANDS = 32,
    LONGEST_SCAN = 8192, // of a longer band, each block of queries scans a different sample
    ROWS = 96,
    PLENTY = 8000 // with more keyframes, each needs half as many revisits
};

typedef struct {
    size_t keyframe;
    float similarity;
} match;

static float similarity(const cm_revisit_search *search, size_t a, size_t b)
{
    float sum = 0;
    for (size_t i = 0; i < search->units; i++)
        sum += search->codes[a * search->units + i] * search->codes[b * search->units + i];
    return sum;
}

cogmap_status cm_prepare_search(cm_revisit_search *search, cm_arena *arena, cogmap_error *error)
{
    const cm_chain *chain = search->chain;
    float *sample = CM_NEW(arena, float, chain->count);
    search->revisits = CM_NEW(arena, cm_revisit, CM_MOST_REVISITS * chain->count);
    CM_TRY(cm_arena_check(arena, error));
    size_t count = 0;
    for (size_t i = NEIGHBOUR; i < chain->count; i++)
        if (chain->keyframes[i].episode == chain->keyframes[i - NEIGHBOUR].episode)
            sample[count++] = similarity(search, i, i - NEIGHBOUR);
    search->threshold = count ? (float)cm_quantile(sample, count, 0.25) : 0;
    return COGMAP_OK;
}

// The first keyframe that belongs to the same visit as the query.
static size_t visit_start(const cm_chain *chain, size_t query)
{
    size_t first = query;
    while (query - first < CM_LEAST_GAP && chain->keyframes[first].follows)
        first--;
    return first;
}

typedef struct {
    const cm_revisit_search *search;
    cm_range queries;
    size_t limits[CM_QUERY_BLOCK];
    float transposed[CM_MOST_CODE_UNITS][CM_QUERY_BLOCK];
    match best[MOST_BANDS][CM_QUERY_BLOCK];
} block_search;

static void scan(const block_search *self, cm_range band, match best[CM_QUERY_BLOCK])
{
    const cm_revisit_search *search = self->search;
    const size_t stride = cm_divide_up(band.end - band.begin, LONGEST_SCAN);
    float products[ROWS][CM_QUERY_BLOCK];
    for (size_t first = band.begin + self->queries.begin / CM_QUERY_BLOCK % stride;
         first < band.end; first += ROWS * stride) {
        const size_t rows = CM_MIN(ROWS, cm_divide_up(band.end - first, stride));
        cm_dispatch(search->isa, cm_gemm)(
            &(cm_product){rows, CM_QUERY_BLOCK, search->units,
                          search->codes + first * search->units, *self->transposed, *products,
                          stride * search->units, CM_QUERY_BLOCK, .c_stride = CM_QUERY_BLOCK});
        for (size_t row = 0, keyframe = first; row < rows; row++, keyframe += stride)
            for (size_t q = 0; q < CM_QUERY_BLOCK; q++)
                if (products[row][q] > best[q].similarity && keyframe < self->limits[q])
                    best[q] = (match){keyframe, products[row][q]};
    }
}

// To the peak along the track. One that leads into the query's own visit is a straight way that
// looks the same further on.
static match climb(const cm_revisit_search *search, size_t query, size_t limit, match at)
{
    const cm_keyframe *keyframes = search->chain->keyframes;
    while (keyframes[at.keyframe].follows &&
           similarity(search, query, at.keyframe - 1) > at.similarity)
        at = (match){at.keyframe - 1, similarity(search, query, at.keyframe - 1)};
    while (at.keyframe < limit && keyframes[at.keyframe + 1].follows &&
           similarity(search, query, at.keyframe + 1) > at.similarity)
        at = (match){at.keyframe + 1, similarity(search, query, at.keyframe + 1)};
    return at.keyframe < limit ? at : (match){0};
}

// The latest visit, and then the most similar of the others.
static void align_matches(block_search *self, size_t bands, size_t q)
{
    const cm_revisit_search *search = self->search;
    const cm_chain *chain = search->chain;
    const size_t query = self->queries.begin + q;
    const size_t most = chain->count > PLENTY ? CM_MOST_REVISITS / 2 : CM_MOST_REVISITS;
    cm_revisit *slots = search->revisits + CM_MOST_REVISITS * query;
    cm_pyramid earlier, later;
    for (size_t count = 0; count < most;) {
        match *next = NULL;
        for (size_t band = 0; band < bands && !(next && count == 0); band++)
            if (self->best[band][q].similarity > (next ? next->similarity : search->threshold))
                next = &self->best[band][q];
        if (!next)
            return;
        const match peak = climb(search, query, self->limits[q], *next);
        next->similarity = 0;
        bool is_new = peak.similarity > 0;
        for (size_t i = 0; i < count; i++)
            is_new &= slots[i].edge.from != peak.keyframe;
        if (!is_new)
            continue;
        if (count == 0)
            cm_pyramid_of(search->isa, search->dataset, chain->keyframes[query].frame, &later);
        cm_pyramid_of(search->isa, search->dataset, chain->keyframes[peak.keyframe].frame,
                      &earlier);
        const cm_image_motion motion = cm_dispatch(search->isa, cm_align_frames)(
            &search->camera, &earlier, &later, (cm_step){NAN, NAN, NAN});
        slots[count++] = (cm_revisit){cm_chain_edge(chain, peak.keyframe, query, &motion),
                                      motion.fit > CM_CHANCE_FIT ? motion.fit : 0};
    }
}

void cm_search_block(const cm_revisit_search *search, size_t block)
{
    const size_t first = block * CM_QUERY_BLOCK;
    block_search self = {search,
                         .queries = {first, CM_MIN(first + CM_QUERY_BLOCK, search->chain->count)}};
    const size_t count = self.queries.end - first;
    for (size_t q = 0; q < count; q++) {
        self.limits[q] = visit_start(search->chain, first + q);
        for (size_t i = 0; i < search->units; i++)
            self.transposed[i][q] = search->codes[(first + q) * search->units + i];
    }
    size_t bands = 0;
    for (size_t end = self.queries.end, length = 4 * CM_QUERY_BLOCK; end > 0;
         length *= BAND_GROWTH) {
        const cm_range band = {end - CM_MIN(end, length), end};
        scan(&self, band, self.best[bands++]);
        end = band.begin;
    }
    for (size_t q = 0; q < count; q++)
        align_matches(&self, bands, q);
}
