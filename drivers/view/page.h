/* The files of the page, built in. */
#ifndef TEC_VIEW_PAGE_H
#define TEC_VIEW_PAGE_H

typedef struct {
    const char *name, *type;
    const unsigned char *text; /* Ends with a zero. */
} page_file;

/** The page itself has the empty name. Nullptr if there is no such file. */
const page_file *find_page_file(const char *name);

#endif
