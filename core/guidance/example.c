/* Learns an example from a box. */
#include "guidance/likeness.h"

#include <math.h>

/* Shares of the box: its corners and edges are often background. */
static constexpr double MEAN_SHARE = 0.5;
static constexpr double TARGET_SHARE = 0.7;
static constexpr double CLEARANCE = 2; /* Samples between a box and the background. */
static constexpr double LEAST_BACKGROUND =
    0.1; /* Of the image. With less, it is a cut-out of unknown scale. */

enum { REFINEMENTS = 4 };

typedef struct {
    tec_traits *items;
    int count;
} samples;

/* In samples. */
typedef struct {
    tec_point center, half;
} area;

static area area_of(const tec_appearance *appearance, tec_box box) {
    const double x = (double)appearance->size.width / appearance->image.width;
    const double y = (double)appearance->size.height / appearance->image.height;
    return (area){{x * (box.x + box.width / 2.0) - 0.5, y * (box.y + box.height / 2.0) - 0.5},
                  {x * box.width / 2, y * box.height / 2}};
}

static bool covers(area box, double share, double margin, int x, int y) {
    return fabs(x - box.center.x) <= fmax(0.5, share * box.half.x) + margin &&
           fabs(y - box.center.y) <= fmax(0.5, share * box.half.y) + margin;
}

static void add_sample(samples *list, const tec_appearance *appearance, int x, int y) {
    for (int t = 0; t < TEC_TRAITS; t++)
        list->items[list->count].values[t] = tec_map_row(&appearance->traits[t], y)[x];
    list->count++;
}

static void gather_inside(samples *list, const tec_appearance *appearance, area box, double share) {
    list->count = 0;
    for (int y = 0; y < appearance->size.height; y++)
        for (int x = 0; x < appearance->size.width; x++)
            if (covers(box, share, 0, x, y))
                add_sample(list, appearance, x, y);
}

static void gather_outside(samples *list, const tec_appearance *appearance, const tec_box boxes[],
                           int count) {
    list->count = 0;
    for (int y = 0; y < appearance->size.height; y++)
        for (int x = 0; x < appearance->size.width; x++) {
            bool is_clear = true;
            for (int i = 0; i < count; i++)
                is_clear = is_clear && !covers(area_of(appearance, boxes[i]), 1, CLEARANCE, x, y);
            if (is_clear)
                add_sample(list, appearance, x, y);
        }
}

static float squared_distance(const tec_traits *a, const tec_traits *b) {
    float sum = 0;
    for (int t = 0; t < TEC_TRAITS; t++)
        sum += (a->values[t] - b->values[t]) * (a->values[t] - b->values[t]);
    return sum;
}

static int nearest_of(const tec_traits candidates[], int count, const tec_traits *to) {
    int nearest = 0;
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        const float distance = squared_distance(&candidates[i], to);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

/* One step of k-means: each prototype moves to the mean of the samples that are nearest to it. */
static void refine(tec_traits prototypes[], int count, samples list) {
    double sums[TEC_BACKGROUND_PROTOTYPES][TEC_TRAITS] = {};
    int members[TEC_BACKGROUND_PROTOTYPES] = {};
    for (int i = 0; i < list.count; i++) {
        const int p = nearest_of(prototypes, count, &list.items[i]);
        members[p]++;
        for (int t = 0; t < TEC_TRAITS; t++)
            sums[p][t] += list.items[i].values[t];
    }
    for (int p = 0; p < count; p++)
        for (int t = 0; t < TEC_TRAITS && members[p] > 0; t++)
            prototypes[p].values[t] = (float)(sums[p][t] / members[p]);
}

static tec_traits mean_of(samples list) {
    tec_traits mean = {};
    refine(&mean, 1, list);
    return mean;
}

/* Each prototype starts as the sample farthest from those before it, so that rare look-alikes get one.
 * Returns their number. */
static int choose_prototypes(tec_traits prototypes[], int most, samples list, float distances[]) {
    const tec_traits mean = mean_of(list);
    const int count = tec_min(most, list.count);
    int next = nearest_of(list.items, list.count, &mean);
    for (int p = 0; p < count; p++) {
        prototypes[p] = list.items[next];
        next = 0;
        for (int i = 0; i < list.count; i++) {
            const float distance = squared_distance(&list.items[i], &prototypes[p]);
            distances[i] = p == 0 || distance < distances[i] ? distance : distances[i];
            next = distances[i] > distances[next] ? i : next;
        }
    }
    for (int i = 0; i < REFINEMENTS; i++)
        refine(prototypes, count, list);
    return count;
}

static void learn_layout(tec_example *example, tec_arena *arena, const tec_appearance *appearance, area box) {
    tec_likeness likeness;
    example->width = (float)(2 * box.half.x * (1 << TEC_FINE_LEVEL));
    example->height = (float)(2 * box.half.y * (1 << TEC_FINE_LEVEL));
    tec_likeness_init(&likeness, arena, example, appearance->size);
    if (arena->failed)
        return;
    tec_likeness_parts(&likeness, appearance, box.center, example->parts);
    example->evidence = tec_likeness_evidence(&likeness, appearance, false, box.center);
    example->gray_evidence = tec_likeness_evidence(&likeness, appearance, true, box.center);
}

static void learn(tec_example examples[], tec_arena *arena, const tec_appearance *appearance,
                  const tec_box boxes[], int count) {
    const int places = appearance->size.width * appearance->size.height;
    samples list = {tec_arena_alloc(arena, places, sizeof *list.items), 0};
    float *distances = tec_arena_alloc(arena, places, sizeof *distances);
    if (arena->failed)
        return;
    tec_example common = {.weights = {{1, 1, 1, 1, 1, 1, 1}}};
    common.weights = tec_example_weights(&common, appearance->is_gray);
    gather_outside(&list, appearance, boxes, count);
    if (list.count >= LEAST_BACKGROUND * places)
        common.background_count =
            choose_prototypes(common.background, TEC_BACKGROUND_PROTOTYPES, list, distances);
    for (int t = TEC_FIRST_EDGE; t < TEC_TRAITS && common.background_count == 0; t++)
        common.weights.values[t] = 0; /* Edges depend on the scale. */

    for (int i = 0; i < count; i++) {
        const area box = area_of(appearance, boxes[i]);
        tec_example *example = &examples[i];
        *example = common;
        gather_inside(&list, appearance, box, MEAN_SHARE);
        example->mean = mean_of(list);
        gather_inside(&list, appearance, box, TARGET_SHARE);
        example->target_count = choose_prototypes(example->target, TEC_TARGET_PROTOTYPES, list, distances);
        if (example->background_count > 0)
            learn_layout(example, arena, appearance, box);
    }
}

tec_status tec_examples_learn(tec_example examples[], const tec_image *image, const tec_box boxes[],
                              int count, tec_error *err) {
    tec_image view;
    for (int i = 0; i < count; i++)
        if (tec_image_view(&view, image, boxes[i], err) != TEC_OK)
            return err->status;
    tec_arena arena = {};
    tec_appearance appearance;
    tec_appearance_init(&appearance, &arena, (tec_size){image->width, image->height});
    if (!arena.failed) {
        tec_appearance_update(&appearance, image, nullptr);
        learn(examples, &arena, &appearance, boxes, count);
    }
    tec_arena_free(arena);
    return tec_arena_status(&arena, "learning a target", err);
}
