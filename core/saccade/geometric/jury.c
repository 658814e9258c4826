#include "saccade/geometric/jury.h"

#include <string.h>

/* Units. */
static constexpr double FIRST_MISS = 0.4;
static constexpr double LARGEST_USUAL_MISS = 8;
static constexpr double LEAST_SLIP = 0.1;
static constexpr double LEAST_SURPRISE = 1.2;
static constexpr double PRECISION = 0.2; /* A closer hit is luck, and earns no more credit. */

/* Logs of the odds that a first model, a challenger and the scout need. */
static constexpr double FIRST_PROOF = 4;
static constexpr double PROOF = 7;
static constexpr double SCOUT_PROOF = 8;
/* What the scout pays for each saccade. It would otherwise win by fitting the depth of one corner of a room.
 */
static constexpr double HANDICAP = 0.45;

enum { CALM = 3 }; /* Ordinary saccades in a row that dismiss a challenger. */
/* Saccades that a challenger starts from: while they do not span the plane, and after it was wrong. */
enum { WAITING = 6, RETRYING = 3 };

/* ---- What counts as a surprise ---- */

double geo_usual_miss(const geo_jury *jury) {
    double misses[GEO_HISTORY + 1] = {FIRST_MISS};
    memcpy(misses + 1, jury->misses, sizeof jury->misses);
    return geo_median(misses, jury->miss_count + 1);
}

static void remember_miss(geo_jury *jury, double miss) {
    if (jury->miss_count == GEO_HISTORY)
        memmove(jury->misses, jury->misses + 1, sizeof(double) * --jury->miss_count);
    jury->misses[jury->miss_count++] = fmin(miss, LARGEST_USUAL_MISS);
}

static double miss_of(const geo_estimate *estimate, const geo_record *record) {
    return geo_has_model(estimate) ? geo_miss_of(&estimate->model, record).size : INFINITY;
}

/* The largest miss that noise accounts for. A young model may also be a little wrong. */
static double tolerance(const geo_jury *jury, const geo_estimate *estimate, const geo_record *record) {
    const double youth = (15 + 0.25 * geo_length(geo_flow(record))) / geo_square(tec_max(1, estimate->age));
    return fmax(LEAST_SURPRISE, 4 * geo_usual_miss(jury)) + youth;
}

bool geo_explains(const geo_jury *jury, const geo_estimate *estimate, const geo_record *record) {
    return record->count > 0 && miss_of(estimate, record) < tolerance(jury, estimate, record);
}

static void teach(geo_jury *jury, geo_estimate *estimate, const geo_record *record, geo_pace pace) {
    geo_estimate_learn(estimate, &jury->workspace, record, pace, fmax(LEAST_SLIP, geo_usual_miss(jury)));
}

/* ---- The challenger ---- */

static void dismiss_challenger(geo_jury *jury) {
    geo_estimate_clear(&jury->challenger);
    jury->evidence = 0;
}

/* A challenger stays young, so that it can start again from its own records. */
static bool extends_challenger(const geo_jury *jury, const geo_record *record) {
    return jury->challenger.age < GEO_YOUTH - 1 && geo_explains(jury, &jury->challenger, record);
}

/* Starts it afresh from the latest saccades that one model can explain. */
static void restart_challenger(geo_jury *jury, const geo_record *record, const tec_limits *limits) {
    geo_estimate *challenger = &jury->challenger;
    const int most = geo_has_model(challenger) ? RETRYING : WAITING;
    jury->evidence = 0;
    geo_estimate_keep(challenger, record);
    while (challenger->count > most)
        geo_estimate_drop_oldest(challenger);
    for (;; geo_estimate_drop_oldest(challenger)) {
        geo_estimate_start(challenger, &jury->workspace, limits);
        bool consistent = true;
        for (int i = 0; i < challenger->count && geo_has_model(challenger); i++)
            consistent &= geo_explains(jury, challenger, &challenger->records[i]);
        if (consistent)
            return;
    }
}

/* Returns whether it took over. Luck lands within `miss` of a place `rival` away with odds (miss / rival)^2.
 */
static bool challenge(geo_jury *jury, const geo_record *record, double rival, const tec_limits *limits) {
    geo_estimate *challenger = &jury->challenger;
    const double miss = miss_of(challenger, record);
    jury->calm = 0;
    if (extends_challenger(jury, record)) {
        jury->evidence += 2 * log(fmax(1, rival / fmax(miss, PRECISION)));
        teach(jury, challenger, record, GEO_STEADY);
    } else {
        if (geo_has_model(
                challenger)) /* No model explains it, so the head may be noisier than was thought. */
            remember_miss(jury, fmin(rival, miss));
        restart_challenger(jury, record, limits);
    }
    if (jury->evidence < (geo_has_model(&jury->trusted) ? PROOF : FIRST_PROOF))
        return false;
    jury->trusted = *challenger;
    geo_estimate_clear(&jury->scout);
    jury->lead = 0;
    dismiss_challenger(jury);
    return true;
}

/* A change may spare some saccades, such as those of the other joint. The challenger needs them too. */
static void reassure(geo_jury *jury, const geo_record *record) {
    jury->calm = tec_min(jury->calm + 1, CALM);
    if (jury->challenger.count == 0)
        return;
    if (jury->calm == CALM)
        dismiss_challenger(jury);
    else if (!geo_has_model(&jury->challenger))
        geo_estimate_keep(&jury->challenger, record);
    else if (extends_challenger(jury, record))
        teach(jury, &jury->challenger, record, GEO_STEADY);
}

/* ---- The scout ---- */

/* Returns whether it took over. It then keeps part of its lead, as the change may be going on. */
static bool send_scout(geo_jury *jury, const geo_record *record, double miss, double rival) {
    const double noise = geo_square(fmax(geo_usual_miss(jury), PRECISION));
    const double odds = (geo_square(rival) + noise) / (geo_square(miss) + noise);
    jury->lead = fmax(0, jury->lead + fmin(log(odds) - HANDICAP, SCOUT_PROOF / 3));
    teach(jury, &jury->scout, record, GEO_NIMBLE);
    if (jury->lead < SCOUT_PROOF)
        return false;
    jury->trusted = jury->scout;
    jury->lead = SCOUT_PROOF / 2;
    return true;
}

/* ---- The verdict ---- */

/* The miss that a rival has to beat: the trusted model's, less what a mover would explain that fills the view
 * and drifts as it did the last time. */
static double excuse(geo_jury *jury, geo_miss miss) {
    const double unsteady = geo_distance(miss.offset, jury->last_miss);
    jury->last_miss = miss.offset;
    return fmin(miss.size, unsteady + fmax(0, miss.size - geo_length(miss.offset)));
}

bool geo_jury_hear(geo_jury *jury, const geo_record *record, const tec_limits *limits) {
    if (!geo_has_model(&jury->trusted)) {
        challenge(jury, record, geo_length(geo_flow(record)), limits);
        return true;
    }
    const geo_miss miss = geo_miss_of(&jury->trusted.model, record);
    const double rival = excuse(jury, miss), scouted = miss_of(&jury->scout, record);
    const double allowed = tolerance(jury, &jury->trusted, record);
    if (fmin(miss.size, scouted) < allowed) {
        remember_miss(jury, fmin(miss.size, scouted));
        if (geo_has_model(&jury->scout) && send_scout(jury, record, scouted, rival))
            return true;
    }
    if (miss.size >= allowed)
        return challenge(jury, record, rival, limits);
    teach(jury, &jury->trusted, record, GEO_STEADY);
    if (jury->trusted.age == GEO_YOUTH)
        jury->scout = jury->trusted;
    reassure(jury, record);
    return true;
}
