#include "saccade/geometric/warp.h"

static constexpr double WIDEST_TURN = 0.44;
static constexpr double LARGEST_SCALE = 1.35;
static constexpr double SHORTEST_BASE = 15;
static constexpr double RADIUS =
    100; /* Units. A similarity's tolerance doubles this far from its two matches. */

static tec_point apply(const geo_homography *h, tec_point p) {
    double out[3];
    for (int i = 0; i < 3; i++)
        out[i] = h->rows[i][0] * p.x + h->rows[i][1] * p.y + h->rows[i][2];
    return geo_times((tec_point){out[0], out[1]}, out[2] > 0.1 ? 1 / out[2] : NAN);
}

static geo_homography product(const geo_homography *a, const geo_homography *b) {
    geo_homography out = {};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                out.rows[i][j] += a->rows[i][k] * b->rows[k][j];
    return out;
}

tec_point geo_warp_point(const geo_warp *warp, tec_point point) {
    return apply(&warp->correction, warp->model ? geo_transfer(warp->model, &warp->motion, point) : point);
}

/* Candidates, as where the warp puts each and where it was found. */
typedef struct {
    tec_point expected[GEO_MAX_CANDIDATES], found[GEO_MAX_CANDIDATES];
    int count;
    double tolerance;
} ballot;

typedef struct {
    bool agrees[GEO_MAX_CANDIDATES];
    int count;
    double score; /* The count, less a little for each miss. */
} group;

/* `near` is where the homography is known best, or nullptr if it is as good everywhere. */
static group supporters(const ballot *votes, const geo_homography *h, const tec_point *near) {
    group out = {};
    for (int i = 0; i < votes->count; i++) {
        const tec_point miss = geo_minus(apply(h, votes->expected[i]), votes->found[i]);
        const tec_point away = near ? geo_minus(votes->expected[i], *near) : (tec_point){0, 0};
        const double allowed =
            geo_square(votes->tolerance) * (1 + 3 * geo_dot(away, away) / (RADIUS * RADIUS));
        out.agrees[i] = geo_dot(miss, miss) < allowed;
        if (out.agrees[i])
            out.count++, out.score += 1 - geo_dot(miss, miss) / allowed / 2;
    }
    return out;
}

/* The best supported of the similarities that two candidates define. */
static group best_pair(const ballot *votes, double turn) {
    const tec_point heading = {cos(turn), sin(turn)};
    group best = {};
    for (int i = 1; i < votes->count && best.count < 0.7 * votes->count; i++)
        for (int j = 0; j < i; j++) {
            const tec_point a = votes->expected[i], b = votes->found[i];
            const tec_point base = geo_minus(votes->expected[j], a), image = geo_minus(votes->found[j], b);
            const double square = geo_dot(base, base);
            const tec_point z = {geo_dot(base, image) / square, geo_cross(base, image) / square};
            const double scale = geo_length(z);
            if (!(square > geo_square(SHORTEST_BASE) && scale < LARGEST_SCALE && scale > 1 / LARGEST_SCALE &&
                  geo_dot(z, heading) > scale * cos(WIDEST_TURN)) ||
                (best.agrees[i] && best.agrees[j] && best.count > 8))
                continue;
            const geo_homography similarity = {{{z.x, -z.y, b.x - z.x * a.x + z.y * a.y},
                                                {z.y, z.x, b.y - z.y * a.x - z.x * a.y},
                                                {0, 0, 1}}};
            const tec_point middle = geo_plus(a, geo_times(base, 0.5));
            const group next = supporters(votes, &similarity, &middle);
            if (next.score > best.score)
                best = next;
        }
    return best;
}

static void add_equation(double normal[8][8], double sums[8], const double row[8], double value) {
    for (int i = 0; i < 8; i++) {
        sums[i] += row[i] * value;
        for (int j = 0; j <= i; j++)
            normal[i][j] += row[i] * row[j];
    }
}

/* Least squares, with a leaning to a similarity that decides where the group is small or in a line. */
static geo_homography fit(const ballot *votes, const group *members) {
    const double shear = votes->tolerance / 0.2, perspective = votes->tolerance / 1e-3;
    double normal[8][8] = {}, h[8] = {};
    add_equation(normal, h, (double[8]){[0] = shear, [4] = -shear}, 0);
    add_equation(normal, h, (double[8]){[1] = shear, [3] = shear}, 0);
    add_equation(normal, h, (double[8]){[6] = perspective}, 0);
    add_equation(normal, h, (double[8]){[7] = perspective}, 0);
    for (int i = 0; i < votes->count; i++) {
        const tec_point p = votes->expected[i], q = votes->found[i];
        if (members->agrees[i]) {
            add_equation(normal, h, (double[8]){p.x, p.y, 1, 0, 0, 0, -q.x * p.x, -q.x * p.y}, q.x);
            add_equation(normal, h, (double[8]){0, 0, 0, p.x, p.y, 1, -q.y * p.x, -q.y * p.y}, q.y);
        }
    }
    if (!geo_solve(normal[0], 8, h, 8))
        return GEO_IDENTITY;
    return (geo_homography){{{h[0], h[1], h[2]}, {h[3], h[4], h[5]}, {h[6], h[7], 1}}};
}

int geo_find_consensus(geo_warp *warp, geo_match *candidates, int count, double tolerance, double turn) {
    ballot votes = {.count = count, .tolerance = tolerance};
    for (int i = 0; i < count; i++) {
        votes.expected[i] = geo_warp_point(warp, candidates[i].from);
        votes.found[i] = candidates[i].to;
    }
    group members = best_pair(&votes, turn);
    geo_homography h = GEO_IDENTITY;
    for (int round = 0; round < 3 && members.count >= 2; round++) {
        h = fit(&votes, &members);
        members = supporters(&votes, &h, nullptr);
    }
    warp->correction = product(&h, &warp->correction);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (members.agrees[i]) {
            const geo_match member = candidates[i];
            candidates[i] = candidates[kept];
            candidates[kept++] = member;
        }
    return kept;
}
