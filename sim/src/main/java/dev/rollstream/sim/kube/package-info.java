/** The model as a controller, on the wall clock, against any Kubernetes API server. Its objects' names are "namespace/name". */
@NullMarked
package dev.rollstream.sim.kube;

import org.jspecify.annotations.NullMarked;
