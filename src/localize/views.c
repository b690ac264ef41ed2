// A drive shows each place from one line only. The network learns from views that are made of its
// frames: as another drive might see them, or as no drive through this site would.
#include <string.h>

#include "localize/picture.h"
#include "localize/survey.h"

#define FOREIGN_SHARE 0.15
#define UNWARPED_SHARE 0.1

#define WIDEST_TURN 0.6  // of half the field of view
#define UNKNOWN_TURN 0.1 // half frames
#define PATCH_SHARE 0.5

// The most that the light changes: logarithms, and then shares of white.
#define EXPOSURE 0.8
#define GAMMA 0.5
#define TINT 0.15
#define HAZE 0.02
#define NOISE 0.02

// The most that a foreign view does.
#define COLOUR_MIXING 0.8
#define COLOUR_SHIFT 0.3

typedef enum {
    GENUINE,
    MIRRORED,
    RECOLOURED,
    REPAINTED,
    COVERED
} view_kind;

static bool happens(cm_random *random, double chance)
{
    return cm_random_uniform(random) < chance;
}

static size_t draw_frame(const double *totals, size_t count, cm_random *random)
{
    const double drawn = cm_random_uniform(random) * totals[count - 1];
    size_t low = 0;
    for (size_t high = count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (totals[middle] > drawn)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

double cm_widest_turn(double focal_length)
{
    return WIDEST_TURN * fabs(cm_half_view(focal_length));
}

// The homography of a camera that has turned to the left.
static void turn_camera(double focal_length, double turn, float homography[3][3])
{
    const double cosine = cos(turn), sine = sin(turn);
    homography[0][0] = homography[2][2] = (float)cosine;
    homography[0][2] = (float)(-sine * focal_length);
    homography[2][0] = (float)(sine / focal_length);
}

// The length of a step is not known, so only the turn changes the pose, and it is returned.
static double move_camera(double focal_length, double strength, cm_random *random, cm_warp *warp)
{
    const double widest = cm_widest_turn(focal_length);
    const double turn = cm_up_to(random, widest / 2) + cm_up_to(random, widest / 2);
    if (focal_length != 0)
        turn_camera(focal_length, turn, warp->homography);
    else
        warp->homography[0][2] = cm_up_to(random, UNKNOWN_TURN);
    cm_warp_move(warp, strength, random);
    return turn;
}

static void change_light(cm_random *random, cm_warp *warp)
{
    const float haze = cm_up_to(random, HAZE);
    for (size_t c = 0; c < 3; c++) {
        warp->colour[c][c] *= expf(cm_up_to(random, TINT) * fabsf(cm_up_to(random, 1.5)));
        warp->colour[c][3] += haze;
    }
    warp->noise = cm_up_to(random, NOISE) * cm_up_to(random, 1);
    warp->noise_key = cm_random_bits(random);
}

static void flip(cm_warp *warp, size_t axis)
{
    for (size_t i = 0; i < 3; i++)
        warp->homography[i][axis] *= -1;
}

static void mix_colours(cm_random *random, cm_warp *warp)
{
    for (size_t c = 0; c < 3; c++) {
        float *mix = warp->colour[c];
        const float scale = mix[c];
        for (size_t from = 0; from < 3; from++)
            mix[from] = scale * (1.F / 3 + cm_up_to(random, COLOUR_MIXING));
        mix[3] += 255 * scale * cm_up_to(random, COLOUR_SHIFT);
    }
}

static void cover_lens(cm_random *random, cm_warp *warp)
{
    const float level = 255 * powf(cm_up_to(random, 1), 2);
    for (size_t c = 0; c < 3; c++) {
        warp->colour[c][3] += warp->colour[c][c] * level * (1 + cm_up_to(random, COLOUR_SHIFT));
        warp->colour[c][c] = 0;
    }
    warp->noise = powf(cm_up_to(random, 1), 3) / 4;
}

// A mirrored frame has the site's look but none of its places, like a view that the drive missed.
// The rest stand for other worlds and for a covered lens.
static view_kind make_foreign(cm_random *random, cm_warp *warp)
{
    static const view_kind kinds[] = {MIRRORED, MIRRORED,   MIRRORED,  MIRRORED,  MIRRORED,
                                      MIRRORED, RECOLOURED, REPAINTED, REPAINTED, COVERED};
    const view_kind kind = kinds[cm_random_below(random, CM_COUNT(kinds))];
    flip(warp, kind == RECOLOURED && happens(random, 0.5));
    if (kind == RECOLOURED)
        mix_colours(random, warp);
    if (kind == COVERED)
        cover_lens(random, warp);
    return kind;
}

// The part of the view beyond a random line takes on another colour.
static void repaint(const cm_value *shape, cm_random *random, float *view)
{
    const float slope = cm_up_to(random, 0.5), line = cm_up_to(random, 0.5),
                side = cm_up_to(random, 1);
    const float kept = fabsf(cm_up_to(random, 1));
    float colour[3];
    for (size_t c = 0; c < 3; c++)
        colour[c] = (1 - kept) * fabsf(cm_up_to(random, 1));
    for (size_t row = 0; row < shape->height; row++) {
        const float y = 2 * (float)row / (float)shape->height - 1;
        for (size_t column = 0; column < shape->width; column++, view += 3) {
            const float x = 2 * (float)column / (float)shape->width - 1;
            for (size_t c = 0; c < 3 && side * (y - slope * x - line) > 0; c++)
                view[c] = kept * view[c] + colour[c];
        }
    }
}

// Something in the way, so that no one landmark is relied on.
static void paint_patch(const cm_value *shape, cm_random *random, float *view)
{
    const size_t height = 1 + cm_random_below(random, shape->height / 2);
    const size_t width = 1 + cm_random_below(random, shape->width / 2);
    const size_t top = cm_random_below(random, shape->height - height + 1);
    const size_t left = cm_random_below(random, shape->width - width + 1);
    float colour[3];
    memcpy(colour, view + 3 * cm_random_below(random, shape->height * shape->width), sizeof colour);
    for (size_t row = top; row < top + height; row++)
        for (size_t column = left; column < left + width; column++)
            memcpy(view + 3 * (row * shape->width + column), colour, sizeof colour);
}

// What leans on nodes that are not places is off the map.
static void encode_pose(const cogmap_map *map, cm_pose pose, float *target)
{
    cm_node corners[CM_CORNERS];
    cm_lattice_corners(&map->lattice, pose, corners);
    for (size_t c = 0; c < CM_CORNERS; c++) {
        const cm_node *place = cm_node_set_find(&map->places, &corners[c]);
        target[place ? (size_t)(place - map->places.nodes) : map->places.count] +=
            corners[c].weight;
    }
}

void cm_draw_view(const cm_survey *survey, cm_random random, float *view, float *target)
{
    const cogmap_map *map = survey->layout;
    const cm_isa isa = map->context->isa;
    const size_t drawn = draw_frame(survey->draw_totals, survey->posed.count, &random),
                 size = cm_value_size(map->frames);
    cm_pose pose = cm_to_local(&map->lattice, survey->posed.poses[drawn]);
    cm_warp warp = cm_plain_warp(&map->site.colours);
    if (!happens(&random, UNWARPED_SHARE))
        pose.yaw += move_camera(map->site.focal_length, map->params.distortion, &random, &warp);
    change_light(&random, &warp);

    memset(target, 0, map->target->channels * sizeof *target);
    const view_kind kind = happens(&random, FOREIGN_SHARE) ? make_foreign(&random, &warp) : GENUINE;
    if (kind == GENUINE)
        encode_pose(map, pose, target);
    else
        target[map->places.count] = 1;
    const cm_frame frame = cm_posed_frame(&survey->posed, drawn);
    cm_dispatch(isa, cm_warp_frame)(&frame, &warp, map->frames->height, map->frames->width, view);
    if (kind == REPAINTED)
        repaint(map->frames, &random, view);
    if (happens(&random, PATCH_SHARE))
        paint_patch(map->frames, &random, view);
    const float gain = expf(cm_up_to(&random, EXPOSURE)), gamma = expf(cm_up_to(&random, GAMMA));
    cm_dispatch(isa, cm_expose_picture)(view, size, gain, gamma);
    cm_dispatch(isa, cm_normalize_picture)(view, size);
}
