/** Runs the rollouts of one partition: admits events, folds them, decides when it is time, and journals each step. The topology and the simulation both drive it, and supply its stores and its clock. */
@NullMarked
package dev.rollstream.orchestrator.engine;

import org.jspecify.annotations.NullMarked;
