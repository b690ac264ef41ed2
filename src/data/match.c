// Giving a recording's frames what its logs say of them.
#include "data/recording.h"

static size_t row_at(const cm_pairing *self, size_t place)
{
    return self->sorted[place].row;
}

static void take_poses(const cm_pairing *self, cogmap_dataset *records, bool *is_used)
{
    for (size_t i = 0; i < records->count; i++) {
        const cm_pair pair = self->pairs[i];
        cm_pose pose = {NAN, NAN, NAN};
        if (pair.place != CM_UNMATCHED) {
            pose = cm_pose_from(&self->log->poses[3 * row_at(self, pair.place)]);
            is_used[pair.place] = true;
        }
        if (pair.share > 0) {
            const cm_pose next = cm_pose_from(&self->log->poses[3 * row_at(self, pair.place + 1)]);
            pose = (cm_pose){
                pose.x + pair.share * (next.x - pose.x), pose.y + pair.share * (next.y - pose.y),
                cm_wrap_angle(pose.yaw + pair.share * cm_wrap_angle(next.yaw - pose.yaw))};
            is_used[pair.place + 1] = true;
        }
        records->unmatched_frames += pair.place == CM_UNMATCHED;
        cm_pose_store(pose, &records->poses[3 * i]);
    }
    for (size_t place = 0; place < self->log->count; place++)
        records->unmatched_poses += !is_used[place];
    records->origin = self->log->origin;
    records->poses_are_estimated = self->log->is_estimate;
}

// A share of the step that leads to a place.
static cm_step step_to(const cm_pairing *self, size_t place, double share)
{
    const cm_step step = cm_step_from(&self->log->odometry[3 * row_at(self, place)]);
    return (cm_step){share * step.ahead, share * step.left, share * step.turn};
}

// All the rows' motion from one frame to another. Where rows of steps are missing, so is motion.
static cm_step step_between(const cm_pairing *self, cm_pair from, cm_pair to)
{
    const cm_step unknown = {NAN, NAN, NAN};
    if (from.place == CM_UNMATCHED || to.place == CM_UNMATCHED || to.place < from.place)
        return unknown;
    if (to.place == from.place + 1 && from.share == 0 && to.share == 0)
        return step_to(self, to.place, 1);
    cm_step sum = {0};
    for (size_t place = from.place + 1; place <= to.place; place++) {
        const double gap = cm_key_distance(self->sorted[place - 1].key, self->sorted[place].key);
        if (self->usual_gap > 0 && gap > 2 * self->usual_gap && !self->log->is_cumulative)
            return unknown;
        sum = cm_step_compose(sum, step_to(self, place, 1));
    }
    if (to.share > 0)
        sum = cm_step_compose(sum, step_to(self, to.place + 1, to.share));
    return from.share > 0
               ? cm_step_compose(cm_step_invert(step_to(self, from.place + 1, from.share)), sum)
               : sum;
}

static void take_odometry(const cm_pairing *self, cogmap_dataset *records)
{
    for (size_t i = 1; i < records->count; i++) {
        const cm_pair from = self->pairs[i - 1], to = self->pairs[i];
        // A row of steps that is a frame's own needs none for the frame before.
        const bool is_own =
            from.place == CM_UNMATCHED && to.place != CM_UNMATCHED && to.share == 0 &&
            !self->log->is_cumulative &&
            (self->usual_gap == 0 || (to.place == 0 && self->log->count + 1 == records->count));
        cm_step_store(is_own ? step_to(self, to.place, 1) : step_between(self, from, to),
                      &records->odometry[3 * i]);
    }
}

// For what has no gaps, a frame with no row takes the last frame's, or else the first that any has.
// Returns whether there was a gap.
static bool fill_gaps(const cm_pairing *self)
{
    size_t place = CM_UNMATCHED;
    bool has_gap = false;
    for (size_t i = 0; i < self->frames->count && place == CM_UNMATCHED; i++)
        place = self->pairs[i].place;
    for (cm_pair *pair = self->pairs; pair < self->pairs + self->frames->count; pair++) {
        has_gap |= pair->place == CM_UNMATCHED;
        place = pair->place = pair->place == CM_UNMATCHED ? place : pair->place;
    }
    return has_gap;
}

// What an earlier log gave stays.
static cogmap_status take_log(cm_frame_list *frames, const cm_log *log,
                              const cm_import_params *params, cogmap_dataset *records,
                              cogmap_error *error)
{
    CM_SCRATCH(scratch);
    const size_t count = frames->count;
    cm_arena *arena = &records->object.arena;
    cm_pairing self;
    if (log->poses && !records->poses) {
        CM_TRY(cm_pair_rows(frames, log, false, params, scratch, &self, error));
        bool *is_used = CM_NEW(scratch, bool, log->count);
        if (!is_used || !(records->poses = CM_NEW(arena, double, 3 * count)))
            return CM_OUT_OF_MEMORY(error);
        take_poses(&self, records, is_used);
    }
    CM_TRY(cm_pair_rows(frames, log, log->odometry, params, scratch, &self, error));
    if (log->odometry && !records->odometry &&
        (records->odometry = CM_NEW(arena, double, 3 * count)))
        take_odometry(&self, records);

    const bool takes_times = !fill_gaps(&self) && log->times && !frames->times;
    const bool takes_compass =
        log->compass && !records->compass && (records->compass = CM_NEW(arena, double, count));
    const bool takes_episodes = log->episodes && records->episode_count == 1;
    for (size_t i = 0; i < count; i++) {
        const size_t row = row_at(&self, self.pairs[i].place);
        if (takes_times)
            records->times[i] = log->times[row];
        if (takes_compass)
            records->compass[i] = log->compass[row];
        if (takes_episodes && i &&
            log->episodes[row] != log->episodes[row_at(&self, self.pairs[i - 1].place)])
            records->episode_starts[records->episode_count++] = (int64_t)i;
    }
    frames->times = takes_times ? records->times : frames->times;
    return cm_arena_check(arena, error);
}

cogmap_status cm_match_logs(cm_recording *recording, const cm_import_params *params,
                            cogmap_error *error)
{
    cm_frame_list frames = recording->frames;
    CM_OWNED cogmap_dataset *self = NULL;
    const cm_dataset_layout layout = {
        .count = frames.count, .height = 1, .width = 1, .episode_count = 1};
    CM_TRY(cm_dataset_create_bare(&layout, &self, error));
    cm_arena *arena = &self->object.arena;
    self->times = CM_NEW(arena, int64_t, frames.count);
    self->episode_starts = CM_NEW(arena, int64_t, frames.count);
    self->unmatched_frames = frames.unlisted_count;
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < frames.count; i++)
        self->times[i] = frames.times ? frames.times[i] : (int64_t)i * CM_DEFAULT_FRAME_INTERVAL;
    for (size_t i = 0; i < recording->log_count; i++)
        CM_TRY(take_log(&frames, &recording->logs[i], params, self, error));
    cm_dataset_derive_motion(self);
    const cogmap_status status =
        cm_dataset_finish(cm_retain(self), COGMAP_OK, &recording->records, error);
    return status == COGMAP_ERROR_ARGUMENT
               ? cm_error_at(error, COGMAP_ERROR_FORMAT, "%s", frames.source)
               : status;
}
