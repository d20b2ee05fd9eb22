#include "api/pair.h"

typedef struct {
    relax_analysis *b;
    rx_pair_answerer answer;
    const void *question;
} request;

static void set_escape(relax_analysis *analysis, void *escape) {
    analysis->cx->arena.escape = analysis->cx->scratch.escape = escape;
}

static void run(relax_analysis *a, rx_json *json, const void *asked) {
    const request *it = asked;
    set_escape(it->b, a->result.escape);
    it->answer(a, it->b, json, it->question);
}

relax_text rx_answer_pair(relax_analysis *a, relax_analysis *b, rx_pair_answerer answer,
                          const void *question) {
    relax_text text = rx_answer(a, run, &(request){b, answer, question});
    set_escape(b, NULL);
    return text;
}
