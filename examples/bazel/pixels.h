#ifndef PIXELS_H
#define PIXELS_H

#include <stdint.h>

enum { kRowLength = 64 };

void brighten(uint8_t row[kRowLength], uint8_t amount);
void invert(uint8_t row[kRowLength]);

#endif
