/** Reads and writes manifests as kubectl does. */
@NullMarked
package dev.rollstream.cli.manifest;

import org.jspecify.annotations.NullMarked;
