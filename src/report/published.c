// Our figures beside those of Gornet and Thomson (2024), for the two worlds that they used.
#include <string.h>

#include "report/sections.h"
#include "report/subjects.h"

typedef struct {
    const char *world, *name, *entry;
    double coder, autoencoder;
} published_figure;

static const published_figure figures[] = {
    {"forest", "Image error (mean squared)", "prediction.loss", 0.094, 0.039},
    {"forest", "Position error, mean (blocks)", "neural.mean_error", 5.04, NAN},
    {"forest", "Position error, 80th percentile (blocks)", "neural.p80_error", 7.3, 13.1},
    {"forest", "Latent against log distance, r", "distances.pearson_r", 0.827, NAN},
    {"forest", "Divergence from that fit (bits)", "distances.kl_divergence", 0.429, NAN},
    {"forest", "Distance information (bits)", "distances.mutual_information", 0.627, 0.227},
    {"forest", "The same, binary code (bits)", "distances.hamming_information", 0.542, NAN},
    {"forest", "Field area, one sigma (square blocks)", "fields.mean_sigma_area", 254.6, NAN},
    {"forest", "Jaccard index after moving the trees", "stability.mean_jaccard", 0.828, NAN},
    {"forest", "Navigation: distance error (blocks)", "navigation.distance_error", 7.89, NAN},
    {"forest", "Navigation: distance, r", "navigation.distance_r", 0.718, NAN},
    {"forest", "Navigation: direction error (degrees)", "navigation.direction_error", 30.6, NAN},
    {"forest", "Navigation: direction, r", "navigation.direction_r", 0.924, NAN},
    {"corridor", "Circular error (blocks)", "neural.circular_error", 0.071, 5.004},
};

// The settings that differ from one run to another.
static void draw_settings(cm_page *page, const cm_subjects *models)
{
    static const struct {
        const char *name, *published, *entry;
    } settings[] = {{"Network", "ResNet-18", "network.options.model.preset"},
                    {"Frame height (pixels)", "64", "network.frame_height"},
                    {"Epochs", "200", "training.epochs"}};
    for (size_t i = 0; i < CM_COUNT(settings); i++) {
        cm_page_row(page, CM_ROW_PLAIN, settings[i].name);
        cm_page_cell(page, settings[i].published);
        cm_page_cell(page, settings[i].published);
        for (size_t j = 0; j < models->count; j++) {
            const cm_entry *entry =
                cm_page_entry(page, "%s%s", models->items[j].prefix, settings[i].entry);
            if (cm_entry_text(entry))
                cm_page_cell(page, cm_entry_text(entry));
            else
                cm_page_number_cell(page, cm_values_at(cm_values_of(entry), 0));
        }
    }
}

void cm_draw_published(cm_page *page)
{
    const char *world = CM_PAGE_TEXT(page, "world.name");
    if (!world || (strcmp(world, "forest") != 0 && strcmp(world, "corridor") != 0))
        return;
    const cm_subjects models = cm_page_family(page, "models.");
    cm_page_section(page, "Beside the paper");
    cm_page_table(page);
    cm_page_row(page, CM_ROW_HEADER, "");
    cm_page_cell(page, "Published predictive coder");
    cm_page_cell(page, "Published auto-encoder");
    for (size_t i = 0; i < models.count; i++)
        cm_page_cell(page, cm_subject_name(page, &models.items[i]));
    for (const published_figure *row = figures; row < figures + CM_COUNT(figures); row++) {
        if (strcmp(row->world, world) != 0)
            continue;
        cm_page_row(page, CM_ROW_PLAIN, row->name);
        cm_page_cell(page, isnan(row->coder) ? "–" : cm_format_real(row->coder).text);
        cm_page_cell(page, isnan(row->autoencoder) ? "–" : cm_format_real(row->autoencoder).text);
        for (size_t i = 0; i < models.count; i++)
            cm_page_number_cell(page,
                                CM_PAGE_NUMBER(page, "%s%s", models.items[i].prefix, row->entry));
    }
    draw_settings(page, &models);
    cm_page_table_end(page);
    cm_page_paragraph(
        page,
        "Published figures are from Gornet and Thomson, Nature Machine Intelligence, 2024. "
        "Besides the last three rows, the settings differ in these ways. Their world is "
        "Minecraft, and ours a ray-cast likeness of it, so image errors do not compare. Their "
        "code scores the position and navigation decoders on the frames that they were fitted "
        "to; ours are scored on another walk. Their layer norm spans time, so later frames "
        "reach earlier latents; ours does not. Their distances come from one window of 90 "
        "frames, and ours from the whole held-out walk.");
}
