#include "page.h"

#include "base/base.h"

#include <string.h>

static const unsigned char INDEX[] = {
#embed "page/index.html"
    , 0};
static const unsigned char STYLE[] = {
#embed "page/style.css"
    , 0};
static const unsigned char MAIN[] = {
#embed "page/main.js"
    , 0};
static const unsigned char CAMERA[] = {
#embed "page/camera.js"
    , 0};
static const unsigned char CHARTS[] = {
#embed "page/charts.js"
    , 0};
static const unsigned char MAPS[] = {
#embed "page/maps.js"
    , 0};
static const unsigned char PROGRAM[] = {
#embed "page/program.js"
    , 0};

static const page_file FILES[] = {
    {"", "text/html; charset=utf-8", INDEX},    {"style.css", "text/css", STYLE},
    {"main.js", "text/javascript", MAIN},       {"camera.js", "text/javascript", CAMERA},
    {"charts.js", "text/javascript", CHARTS},   {"maps.js", "text/javascript", MAPS},
    {"program.js", "text/javascript", PROGRAM},
};

const page_file *find_page_file(const char *name) {
    for (int i = 0; i < TEC_COUNT(FILES); i++)
        if (strcmp(name, FILES[i].name) == 0)
            return &FILES[i];
    return nullptr;
}
