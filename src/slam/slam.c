// The stages in order. Each sets how many units of work the next has.
#include "slam/slam.h"

#include "model/contrastive.h"
#include "slam/calibration.h"

enum {
    RUN_LENGTH = 256,
    CODE_SIDE = 32,
    RUNS_A_STEP = 4, // for each thread, as is the next: either takes under half a second
    BLOCKS_A_STEP = 16,
    FRAMES_FOR_EACH_KEYFRAME = 40,
    LEAST_TRAINING = 40000,
    MOST_TRAINING = 300000
};

enum {
    CALIBRATE,
    TRACK,
    LINK,
    START_LEARNING,
    LEARN,
    ENCODE,
    SEARCH,
    CLOSE_LOOPS,
    STAGES
};

static const cm_option slam_rows[] = {
    CM_BOOL_OPTION(
        cm_slam_params, odometry, true,
        "Use the recordings' odometry, unless it was derived from their poses. If false, "
        "all motion comes from the frames."),
    CM_BOOL_OPTION(cm_slam_params, anchors, false,
                   "Hold the frames that have a pose to it, and give the rest in the same "
                   "coordinates. Making a map always does."),
    CM_REAL_OPTION(cm_slam_params, field_of_view, 0, 0, 170,
                   "Degrees from the frame's left to its right; 0 to find it."),
    CM_INT_OPTION(cm_slam_params, frames, 0, 0, 1000000000,
                  "Frames to train the code on; 0 for 40 a keyframe, from 40,000 to 300,000."),
};
const cm_option_table cm_slam_options = CM_OPTION_TABLE("slam", slam_rows);

CM_DEFINE_HANDLE(slam);

static void destroy(void *object)
{
    const cogmap_slam *self = object;
    cm_release(self->trainer);
    cm_release(self->keyframes);
    cm_release(self->dataset);
    cm_release(self->context);
}

static cogmap_status begin_next(cogmap_slam *self, size_t total)
{
    self->stage++;
    self->done = 0;
    self->total = total;
    return COGMAP_OK;
}

static cogmap_status share_out(cogmap_slam *self, cm_task *task, size_t each)
{
    const size_t count = CM_MIN(self->total - self->done, each * self->context->threads);
    cm_parallel_for(self->context, count, task, self);
    self->done += count;
    return self->done == self->total ? begin_next(self, 1) : COGMAP_OK;
}

static cogmap_status calibrate(cogmap_slam *self, cogmap_error *error)
{
    cm_arena *arena = &self->object.arena;
    const double view = self->params.field_of_view * CM_DEGREE;
    CM_TRY(cm_calibrate_camera(self->context, self->dataset, view > 0 ? 1 / tan(view / 2) : 0,
                               &self->camera, error));
    self->frames = CM_NEW(arena, cm_tracked_frame, self->dataset->count);
    const size_t runs = cm_cut_into_runs(self->dataset, RUN_LENGTH, arena, &self->runs);
    CM_TRY(cm_arena_check(arena, error));
    return begin_next(self, runs);
}

static void track_run(void *job, size_t index, size_t worker)
{
    (void)worker;
    const cogmap_slam *self = job;
    cm_track_run(self->context->isa, self->dataset, &self->camera, self->runs[self->done + index],
                 SIZE_MAX, self->frames);
}

static cogmap_status track(cogmap_slam *self, cogmap_error *error)
{
    (void)error;
    return share_out(self, track_run, RUNS_A_STEP);
}

static cogmap_status link_keyframes(cogmap_slam *self, cogmap_error *error)
{
    const bool uses_odometry = self->params.odometry && !self->dataset->odometry_is_derived;
    CM_TRY(cm_link_keyframes(self->dataset, self->frames, uses_odometry, &self->object.arena,
                             &self->chain, error));
    const bool may_return = self->dataset->episode_count > 1 || self->chain.count > CM_LEAST_GAP;
    if (!may_return)
        self->stage = SEARCH;
    return begin_next(self, 1);
}

static cogmap_status copy_keyframes(const cogmap_slam *self, cogmap_dataset **keyframes,
                                    cogmap_error *error)
{
    const cogmap_dataset *dataset = self->dataset;
    const cm_dataset_layout layout = {self->chain.count, CODE_SIDE, CODE_SIDE,
                                      .episode_count = dataset->episode_count};
    cogmap_dataset *copy;
    CM_TRY(cm_dataset_create(&layout, &copy, error));
    for (size_t k = 0; k < layout.count; k++) {
        const cm_keyframe *at = &self->chain.keyframes[k];
        const cm_frame frame =
            cm_rgb_frame(cm_dataset_frame(dataset, at->frame), dataset->height, dataset->width);
        cm_resize(self->context->isa, &frame, cm_dataset_frame(copy, k), CODE_SIDE, CODE_SIDE);
        if (!at->follows)
            copy->episode_starts[at->episode] = (int64_t)k;
    }
    return cm_dataset_finish(copy, COGMAP_OK, keyframes, error);
}

static cogmap_status start_learning(cogmap_slam *self, cogmap_error *error)
{
    const size_t fitting =
        CM_CLAMP(FRAMES_FOR_EACH_KEYFRAME * self->chain.count, LEAST_TRAINING, MOST_TRAINING);
    const size_t frames = self->params.frames ? (size_t)self->params.frames : fitting;
    if (!self->keyframes)
        CM_TRY(copy_keyframes(self, &self->keyframes, error));
    CM_TRY(cm_keyframe_trainer(self->context, self->keyframes, (int64_t)frames, self->seed,
                               &self->trainer, error));
    return begin_next(self, frames);
}

static cogmap_status learn(cogmap_slam *self, cogmap_error *error)
{
    int64_t frames;
    CM_TRY(cogmap_trainer_step(self->trainer, error));
    cogmap_trainer_progress(self->trainer, &frames, NULL, NULL);
    self->done = CM_MIN((size_t)frames, self->total);
    return cogmap_trainer_done(self->trainer) ? begin_next(self, 1) : COGMAP_OK;
}

static cogmap_status encode(cogmap_slam *self, cogmap_error *error)
{
    cogmap_model *model = cogmap_trainer_model(self->trainer);
    const size_t units = cogmap_model_units(model), count = self->chain.count;
    float *codes = CM_NEW(&self->object.arena, float, count *units);
    CM_TRY(cm_arena_check(&self->object.arena, error));
    CM_TRY(cogmap_model_encode(model, self->keyframes, codes, count * units, error));
    self->search = (cm_revisit_search){self->dataset,      &self->chain, self->camera,
                                       self->context->isa, codes,        .units = units};
    CM_TRY(cm_prepare_search(&self->search, &self->object.arena, error));
    cm_release(self->trainer), cm_release(self->keyframes);
    self->trainer = NULL, self->keyframes = NULL;
    return begin_next(self, cm_divide_up(count, CM_QUERY_BLOCK));
}

static void search_block(void *job, size_t index, size_t worker)
{
    (void)worker;
    const cogmap_slam *self = job;
    cm_search_block(&self->search, self->done + index);
}

static cogmap_status search(cogmap_slam *self, cogmap_error *error)
{
    (void)error;
    return share_out(self, search_block, BLOCKS_A_STEP);
}

static cogmap_status close_loops(cogmap_slam *self, cogmap_error *error)
{
    cm_arena *arena = &self->object.arena;
    CM_TRY(cm_verify_revisits(self->context, &self->chain, self->search.revisits, arena,
                              &self->verdict, error));
    CM_TRY(cm_place_frames(self->context, self->dataset, self->params.anchors, &self->chain,
                           &self->verdict, arena, &self->trajectory, error));
    return begin_next(self, 1);
}

static const struct {
    cogmap_status (*step)(cogmap_slam *self, cogmap_error *error);
    double ends_at; // of the whole work
} stages[STAGES] = {
    [CALIBRATE] = {calibrate, 0.02}, [TRACK] = {track, 0.15},
    [LINK] = {link_keyframes, 0.15}, [START_LEARNING] = {start_learning, 0.16},
    [LEARN] = {learn, 0.6},          [ENCODE] = {encode, 0.62},
    [SEARCH] = {search, 0.92},       [CLOSE_LOOPS] = {close_loops, 1},
};

cogmap_status cogmap_slam_create(cogmap_context *context, cogmap_dataset *dataset,
                                 const cogmap_config *config, cogmap_slam **slam,
                                 cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(slam, error);
    if (dataset->count < CM_FEWEST_TRACKED_FRAMES)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "%zu frames are too few to find poses from; at least %d are needed",
                       dataset->count, CM_FEWEST_TRACKED_FRAMES);
    cogmap_slam *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->context = cm_retain(context);
    self->dataset = cm_retain(dataset);
    self->seed = cm_config_seed(config);
    self->total = 1;
    cm_config_read(config, NULL, &cm_slam_options, &self->params);
    *slam = self;
    return COGMAP_OK;
}

cogmap_status cogmap_slam_step(cogmap_slam *slam, cogmap_error *error)
{
    CM_REQUIRE(slam, error);
    if (cogmap_slam_done(slam))
        return COGMAP_OK;
    CM_TRY(cm_check_cancelled(slam->context, error));
    return stages[slam->stage].step(slam, error);
}

int32_t cogmap_slam_done(const cogmap_slam *slam)
{
    return !slam || slam->stage == STAGES;
}

static double share_done(const cogmap_slam *slam)
{
    if (cogmap_slam_done(slam))
        return 1;
    const double begins_at = slam->stage > 0 ? stages[slam->stage - 1].ends_at : 0;
    return begins_at + (stages[slam->stage].ends_at - begins_at) * (double)slam->done /
                           (double)CM_MAX(slam->total, 1);
}

void cogmap_slam_progress(const cogmap_slam *slam, int64_t *frames, int64_t *total_frames)
{
    const size_t count = slam ? slam->dataset->count : 0;
    if (frames)
        *frames = (int64_t)(share_done(slam) * (double)count);
    if (total_frames)
        *total_frames = (int64_t)count;
}

cogmap_status cm_slam_finish(cogmap_slam *slam, cogmap_error *error)
{
    while (!cogmap_slam_done(slam))
        CM_TRY(cogmap_slam_step(slam, error));
    return COGMAP_OK;
}

cogmap_status cm_complete_poses(cogmap_context *context, cogmap_dataset *dataset,
                                const cogmap_config *config, cogmap_dataset **posed,
                                cogmap_error *error)
{
    if (!cm_dataset_needs_poses(dataset)) {
        *posed = cm_retain(dataset);
        return COGMAP_OK;
    }
    CM_OWNED cogmap_slam *slam = NULL;
    CM_TRY(cogmap_slam_create(context, dataset, config, &slam, error));
    slam->params.anchors = true;
    return cogmap_slam_dataset(slam, posed, error);
}
