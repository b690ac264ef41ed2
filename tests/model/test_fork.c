#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/context.h"
#include "fixtures.h"
#include "model/model.h"

static void *train(void *trainer)
{
    cogmap_trainer_run(trainer, NULL);
    return NULL;
}

TEST(a_child_that_is_forked_while_a_thread_trains_can_use_the_model)
{
    cogmap_dataset *data = STRIPES(40);
    cogmap_trainer *trainer = tiny_trainer(data, "threads=2 train.epochs=1000000");
    cogmap_model *model = cogmap_trainer_model(trainer);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, train, trainer), 0);
    for (int i = 0, status; i < 5; i++) {
        usleep(5000);
        if (fork() == 0) {
            alarm(30);
            cogmap_trainer *own;
            cogmap_result *bytes;
            _exit(cogmap_trainer_create(model, data, NULL, tiny_config(""), &own, NULL) ||
                  cogmap_trainer_step(own, NULL) || cogmap_model_save_bytes(model, &bytes, NULL));
        }
        ck_assert(wait(&status) > 0 && status == 0);
    }
    cogmap_context_cancel(model->context);
    pthread_join(thread, NULL);
}
