// Writes an image with the stb libraries and reads it back, with their NEON code.
// RUN: python3 %S/Inputs/compare_with_gcc.py %s | FileCheck %s
// CHECK: png, 4 channels: {{.*}} differs by 0
// CHECK: jpeg at 90, 4 channels: {{.*}} differs by {{[1-9]$}}

#define STBI_NEON
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { width = 131, height = 77 };
static unsigned char image[height * width * 4], file[1 << 18];
static int size;

static void append(void *unused, void *bytes, int count) {
  memcpy(file + size, bytes, count);
  size += count;
}

static unsigned hash(const unsigned char *bytes, int count) {
  unsigned sum = 0;
  while (count--)
    sum = sum * 16777619 ^ *bytes++;
  return sum;
}

static void readBack(const char *format, int channels) {
  int columns, rows, stored, count = height * width * channels, error = 0;
  unsigned char *pixels = stbi_load_from_memory(file, size, &columns, &rows, &stored, channels);
  for (int i = 0; i < count; ++i)
    error += abs(pixels[i] - image[i]);
  printf("%s, %d channels: %d bytes %08x, %dx%d %08x, differs by %d\n", format, channels, size,
         hash(file, size), columns, rows, hash(pixels, count), (error + count - 1) / count);
  stbi_image_free(pixels);
  size = 0;
}

// With an argument, it does one PNG and one JPEG, for the benchmark.
int main(int argc, char **argv) {
  for (int channels = argc > 1 ? 3 : 1; channels <= 4; ++channels) {
    unsigned noise = 1;
    for (int i = 0; i < height * width * channels; ++i) {
      int x = i / channels % width, y = i / channels / width, channel = i % channels;
      noise = noise * 1664525 + 1013904223;
      image[i] = channel == 3 ? 255 : x + y * channel / 2 + (noise >> 29);
    }
    stbi_write_png_to_func(append, 0, width, height, channels, image, 0);
    readBack("png", channels);
    // Up to quality 90 the colours are subsampled.
    stbi_write_jpg_to_func(append, 0, width, height, channels, image, 90);
    readBack("jpeg at 90", channels);
    if (argc > 1)
      break;
    stbi_write_jpg_to_func(append, 0, width, height, channels, image, 97);
    readBack("jpeg at 97", channels);
    stbi_write_tga_to_func(append, 0, width, height, channels, image);
    readBack("tga", channels);
    stbi_write_bmp_to_func(append, 0, width, height, channels, image);
    readBack("bmp", channels);
  }
}
