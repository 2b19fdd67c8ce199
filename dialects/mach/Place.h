#ifndef LATHE_DIALECTS_MACH_PLACE_H
#define LATHE_DIALECTS_MACH_PLACE_H

namespace lathe::mach {

/// The value of a PlaceAttr, which documents the members. The default is anywhere in the bank.
struct Place {
  int fixed = -1;
  unsigned align = 1;
  unsigned limit = 0;
  int tiedTo = -1;
  bool earlyClobber = false;
};

} // namespace lathe::mach

#endif
