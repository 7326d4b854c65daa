/* How evenly a cloud is spread, from each point's distance to its nearest neighbour. */
#ifndef MOTE_TESTS_EVENNESS_H
#define MOTE_TESTS_EVENNESS_H

#include "base/cloud.h"
#include <stdlib.h>

typedef struct evenness {
    double mean, least, first_percentile; /* in spacings of a hexagonal lattice of the same density */
    double variation;                     /* standard deviation over mean */
} evenness;

typedef struct swept_point {
    double along, nearest;
    const float *position;
} swept_point;

static inline int compare_swept(const void *a, const void *b)
{
    const double first = ((const swept_point *)a)->along, second = ((const swept_point *)b)->along;
    return (first > second) - (first < second);
}

/* The points are sorted along one direction, so the search can stop early. */
static inline double nearest_distance(const swept_point *points, size_t count, size_t own)
{
    double least = INFINITY;
    for (int way = -1; way <= 1; way += 2)
        for (size_t i = own + way; i < count; i += way) {
            const double gap = points[i].along - points[own].along;
            if (gap * gap >= least)
                break;
            double square = 0;
            for (int k = 0; k < 3; k++) {
                const double offset = (double)points[i].position[k] - points[own].position[k];
                square += offset * offset;
            }
            least = square < least ? square : least;
        }
    return sqrt(least);
}

static inline evenness measure_evenness(const mote_cloud *cloud, double area)
{
    const size_t count = cloud->count;
    const double lattice = sqrt(2 * area / (sqrt(3) * (double)count));
    swept_point *points = calloc(count + 1, sizeof *points);
    if (!points || !count)
        abort();
    for (size_t i = 0; i < count; i++) {
        const float *at = cloud->positions + 3 * i;
        points[i] = (swept_point){0.48 * at[0] + 0.6 * at[1] + 0.64 * at[2], 0, at};
    }
    qsort(points, count, sizeof *points, compare_swept);
    for (size_t i = 0; i < count; i++)
        points[i].nearest = nearest_distance(points, count, i) / lattice;
    double mean = 0, mean_square = 0;
    for (size_t i = 0; i < count; i++) {
        points[i].along = points[i].nearest;
        mean += points[i].nearest / (double)count;
        mean_square += points[i].nearest * points[i].nearest / (double)count;
    }
    qsort(points, count, sizeof *points, compare_swept);
    const evenness found = {mean, points[0].nearest, points[(count - 1) / 100].nearest,
                            sqrt(fmax(mean_square - mean * mean, 0)) / mean};
    free(points);
    return found;
}

#endif
