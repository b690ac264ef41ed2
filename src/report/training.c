// Loss curves, and true beside predicted frames.
#include "report/sections.h"
#include "report/subjects.h"

enum {
    FRAMES_WIDTH = CM_PAGE_WIDTH - 384 - 24, // what a loss curve leaves of the line
    TILE_GAP = 8,
};

static void draw_networks(cm_page *page, const cm_subjects *models)
{
    static const char *const columns[] = {"Preset",
                                          "Kind",
                                          "Parameters",
                                          "Units",
                                          "Frames trained on",
                                          "Held-out loss",
                                          "Copying the last frame",
                                          "Ratio"};
    static const char *const texts[] = {"network.options.model.preset",
                                        "network.options.model.kind"};
    static const char *const numbers[] = {"network.parameters",     "network.units",
                                          "network.trained_frames", "prediction.loss",
                                          "prediction.copy_loss",   "prediction.loss_ratio"};
    cm_page_table(page);
    cm_page_row(page, CM_ROW_HEADER, "");
    for (size_t i = 0; i < CM_COUNT(columns); i++)
        cm_page_cell(page, columns[i]);
    for (const cm_subject *model = models->items; model < models->items + models->count; model++) {
        cm_page_row(page, CM_ROW_PLAIN, cm_subject_name(page, model));
        for (size_t i = 0; i < CM_COUNT(texts); i++)
            cm_page_cell(page, CM_PAGE_TEXT(page, "%s%s", model->prefix, texts[i]));
        for (size_t i = 0; i < CM_COUNT(numbers); i++)
            cm_page_number_cell(page, CM_PAGE_NUMBER(page, "%s%s", model->prefix, numbers[i]));
    }
    cm_page_table_end(page);
}

static cm_values in_thousands(cm_page *page, cm_values frames)
{
    double *thousands = CM_NEW(page->arena, double, frames.count);
    for (size_t i = 0; thousands && i < frames.count; i++)
        thousands[i] = cm_values_at(frames, i) / 1000;
    return cm_values_from(thousands, frames.count);
}

static void draw_loss(cm_page *page, const cm_subject *subject, const char *group)
{
    const cm_values copying = CM_PAGE_VALUES(page, "%sprediction.copy_loss", subject->prefix);
    cm_plot plot = {.title = "Loss",
                    .x = {.label = "Frames trained on (thousands)", .from_zero = true},
                    .y = {.label = "Loss", .logarithmic = true}};
    cm_plot_add(&plot,
                (cm_mark){CM_LINE, in_thousands(page, CM_PAGE_VALUES(page, "%sframes", group)),
                          CM_PAGE_VALUES(page, "%sloss", group), .label = "Training",
                          .colour = subject->colour});
    cm_plot_add(&plot,
                (cm_mark){CM_POINTS,
                          in_thousands(page, CM_PAGE_VALUES(page, "%svalidation_frames", group)),
                          CM_PAGE_VALUES(page, "%svalidation_loss", group), .label = "Validation",
                          .colour = CM_BLACK, .size = 5});
    if (cm_values_at(copying, 0) > 0)
        cm_plot_add(&plot, (cm_mark){CM_HORIZONTAL, .y = copying, .label = "Copying",
                                     .colour = CM_GREY, .dashed = true});
    cm_page_plot(page, &plot);
}

static void draw_frames(cm_page *page, const char *group)
{
    const cm_entry *seen = cm_page_entry(page, "%sseen", group);
    const cm_entry *target = cm_page_entry(page, "%starget", group);
    const cm_entry *predicted = cm_page_entry(page, "%spredicted", group);
    const cm_image first = cm_image_of(predicted, 0);
    if (!first.pixels)
        return;
    const double width = floor((FRAMES_WIDTH + TILE_GAP) / 8.0) - TILE_GAP;
    cm_page_gallery(page, FRAMES_WIDTH, "Held-out frames");
    for (size_t i = 0; i < CM_MIN(cm_entry_side(predicted, 0), 32); i++) {
        const cm_image column[] = {cm_image_of(seen, i), cm_image_of(target, i),
                                   cm_image_of(predicted, i)};
        cm_page_tile(page, column, CM_COUNT(column), width,
                     width * (double)first.height / (double)first.width, NULL);
    }
    cm_page_gallery_end(page, NULL, NULL,
                        "From the top: the frame last seen, the frame asked for, and the "
                        "network's answer.");
}

static void draw_subject(cm_page *page, const cm_subject *subject)
{
    const char *history = cm_subject_group(page, subject, "training", "validation_loss").prefix;
    const char *scores = cm_subject_group(page, subject, "prediction", "predicted").prefix;
    if (history)
        draw_loss(page, subject, history);
    if (scores)
        draw_frames(page, scores);
}

void cm_draw_training(cm_page *page)
{
    static const cm_topic topic = {
        "Training",
        "A contrastive coder's loss is the cross-entropy of picking out the frames to come. That "
        "of the others is the mean squared error of standardised pixels. A predictive coder is "
        "asked for the next frame, and an auto-encoder for the one that it sees, so their losses "
        "do not compare. The mapper's curves are for views some way off, and add its losses on "
        "geometry; its held-out loss is for the next frame. No network is told a true position.",
        {{"training", "validation_loss"}, {"prediction", "predicted"}},
        draw_subject};
    cm_page_topic(page, &topic);
    const cm_subjects models = cm_page_family(page, "models.");
    if (models.count)
        draw_networks(page, &models);
}
