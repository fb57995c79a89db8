// Each prints a table, and throws if Vigil and its rival disagree.
#pragma once

void time_pushes(const char* stream_path);
void time_runner();
void time_sequencer();
