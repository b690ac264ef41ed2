// A filter in a control loop. It learns from a log of a cart being pushed about at random, and then
// holds the cart at a set point, from a noisy position sensor that sometimes drops out.
#include <cogmap/cogmap.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RUNS = 400,
    STEPS = 100,
    TICKS = 2000
};

typedef struct {
    double position, velocity;
} cart;

static double noise(double deviation)
{
    return deviation * sqrt(12) * (drand48() - 0.5);
}

// Push the cart, which a weak spring holds, and read its sensor.
static double push(cart *plant, double force)
{
    plant->velocity += 0.1 * force - 0.02 * plant->position - 0.05 * plant->velocity + noise(0.01);
    plant->position += 0.2 * plant->velocity;
    return plant->position + noise(0.3);
}

static cogmap_status learn(cogmap_context *context, cogmap_ddc **ddc, cogmap_error *error)
{
    static double states[RUNS * STEPS][2], readings[RUNS * STEPS], forces[RUNS * STEPS];
    cart plant = {0, 0};
    for (int step = 0; step < RUNS * STEPS; step++) {
        forces[step] = noise(1);
        readings[step] = push(&plant, forces[step]);
        states[step][0] = plant.position;
        states[step][1] = plant.velocity;
    }
    return cogmap_ddc_fit(context, NULL, RUNS, STEPS, NULL, states[0], 2, readings, 1, forces, 1,
                          NULL, 0, ddc, error);
}

// Nothing in this loop allocates, locks or calls the system.
static cogmap_status control(cogmap_filter *filter, double goal, double *rms, cogmap_error *error)
{
    cart plant = {0, 0};
    double force = 0, squares = 0, estimate[2];
    for (int tick = 0; tick < TICKS; tick++) {
        const double reading = push(&plant, force);
        const int dropped = tick % 50 >= 45;
        cogmap_status status = cogmap_filter_step_controlled(filter, dropped ? NULL : &reading,
                                                             dropped ? 0 : 1, &force, 1, error);
        if (status == COGMAP_OK)
            status = cogmap_filter_mean(filter, 0, estimate, 2, error);
        if (status != COGMAP_OK)
            return status;
        force = 0.2 * goal + (goal - estimate[0]) - 2 * estimate[1];
        squares += pow(plant.position - goal, 2);
    }
    *rms = sqrt(squares / TICKS);
    return COGMAP_OK;
}

int main(void)
{
    cogmap_error error;
    cogmap_context *context = NULL;
    cogmap_ddc *ddc = NULL;
    cogmap_filter *filter = NULL;
    double rms = INFINITY;
    if (cogmap_context_create(NULL, &context, &error) || learn(context, &ddc, &error) ||
        cogmap_filter_create(ddc, &filter, &error) || control(filter, 1, &rms, &error))
        (void)fprintf(stderr, "%s\n", error.message);
    else
        printf("The cart stayed %.3f from its set point, with a sensor error of 0.3.\n", rms);
    cogmap_filter_release(filter);
    cogmap_ddc_release(ddc);
    cogmap_context_release(context);
    return rms < 0.3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
