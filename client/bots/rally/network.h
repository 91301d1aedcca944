/* A small neural network. From a description of a duel it gives the seconds that the racer can
 * expect to lose in the coming part of the race.
 *
 * `make rally-network RACES=2000` lets the champion race itself, and fits the network to those
 * races. The shipped weights come from a few generations of such fitting. Keep a copy of syrtis-bot
 * first, and `syrtis compare` the two. */
#pragma once

/* The sided inputs come first, and change sign in a mirror. */
enum { NETWORK_BEACONS = 4, NETWORK_RELATIONS = 13, NETWORK_SIDED_INPUTS = NETWORK_RELATIONS + 2 };
enum { NETWORK_INPUTS = NETWORK_SIDED_INPUTS + NETWORK_RELATIONS + 11 + NETWORK_BEACONS };
enum { NETWORK_FIRST_UNITS = 32, NETWORK_SECOND_UNITS = 16 };

/* A layer has a row of weights for each of its inputs, and then a row of biases. */
typedef struct Network {
  float first[(NETWORK_INPUTS + 1) * NETWORK_FIRST_UNITS];
  float second[(NETWORK_FIRST_UNITS + 1) * NETWORK_SECOND_UNITS];
  float output[NETWORK_SECOND_UNITS + 1];
} Network;

extern const Network rally_network;
