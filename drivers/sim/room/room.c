/* The built-in room. */
#include "sim/scene.h"

/* A marbled sphere, two meters away all around, so that the eyes have something to match. */
tec_status sim_scene_room(sim_scene **out, double detail, tec_error *err) {
    sim_scene *scene = sim_scene_new();
    if (scene) {
        scene->cards = sim_crowd_new(&scene->arena, detail, 0);
        scene->count = scene->cards ? sim_crowd_size(SIM_MAX_CROWD) : 0;
        for (int i = 0; i < scene->count; i++) {
            sim_card *card = &scene->cards[i];
            const mat3 turn = card->mover->place(card->mover, 0).turn;
            *card = (sim_card){card->picture, compose(card->to_texel, turn), times(turn.z, 0.5), NULL, false};
        }
    }
    return sim_scene_finish(out, scene, err);
}
