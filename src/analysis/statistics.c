#include "analysis/statistics.h"

#include <stdbool.h>

void cm_moments_merge(cm_moments *total, const cm_moments *part)
{
    total->count += part->count;
    total->x += part->x;
    total->y += part->y;
    total->xx += part->xx;
    total->xy += part->xy;
    total->yy += part->yy;
}

static double variance(double mean_square, double mean)
{
    const double difference = mean_square - mean * mean;
    return difference > 1e-11 * mean_square ? difference : 0;
}

cm_covariance cm_moments_covariance(const cm_moments *moments)
{
    const double count = fmax(moments->count, 1), x = moments->x / count, y = moments->y / count;
    const double xx = variance(moments->xx / count, x), yy = variance(moments->yy / count, y);
    return (cm_covariance){xx, xx > 0 && yy > 0 ? moments->xy / count - x * y : 0, yy};
}

double cm_moments_correlation(const cm_moments *moments)
{
    const cm_covariance spread = cm_moments_covariance(moments);
    return spread.xy == 0 ? 0 : CM_CLAMP(spread.xy / sqrt(spread.xx * spread.yy), -1, 1);
}

double cm_mean(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

static double weighted_log(double count)
{
    return count > 0 ? count * log2(count) : 0;
}

// I(X; Y) = H(X) + H(Y) - H(X, Y)
double cm_mutual_information(const double *counts, size_t side)
{
    double total = 0, sum = 0;
    for (size_t i = 0; i < side; i++) {
        double row = 0, column = 0;
        for (size_t j = 0; j < side; j++) {
            row += counts[i * side + j];
            column += counts[j * side + i];
            sum += weighted_log(counts[i * side + j]);
        }
        sum -= weighted_log(row) + weighted_log(column);
        total += row;
    }
    return fmax(0, (sum + weighted_log(total)) / total);
}
