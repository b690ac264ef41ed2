// The parts of a report. Each looks for its own entries, and draws nothing if they are missing.
// report.c lists them in the order of the page.
#pragma once

#include "report/plot.h"

void cm_draw_introduction(cm_page *page);
void cm_draw_summary(cm_page *page);
void cm_draw_slam(cm_page *page);
void cm_draw_world(cm_page *page);
void cm_draw_training(cm_page *page);
void cm_draw_recordings(cm_page *page);
void cm_draw_decoding(cm_page *page);
void cm_draw_spikes(cm_page *page);
void cm_draw_fields(cm_page *page);
void cm_draw_cell_scores(cm_page *page);
void cm_draw_distances(cm_page *page);
void cm_draw_navigation(cm_page *page);
void cm_draw_stability(cm_page *page);
void cm_draw_postdiction(cm_page *page);
void cm_draw_localization(cm_page *page);
void cm_draw_published(cm_page *page);
void cm_draw_details(cm_page *page);
