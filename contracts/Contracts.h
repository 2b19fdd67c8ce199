/* Contracts on register allocation, for C, C++ and OpenCL. Lathe meets each one or fails.
 *
 * Each is a statement, and becomes inline assembly that is only a comment. So the code means the
 * same to llc. Other compilers, and clang for other targets, see empty statements. */

#ifndef LATHE_CONTRACTS_CONTRACTS_H
#define LATHE_CONTRACTS_CONTRACTS_H

#if defined(__clang__) && (defined(__AMDGCN__) || defined(__arm__) || defined(__aarch64__))

/* No value is spilled or reloaded in this function. */
#define LATHE_NO_SPILL_IN_FUNCTION() __asm__ __volatile__("/* lathe: no_spill function */" ::)

/* The same for the innermost loop around the statement, with the loops inside that. */
#define LATHE_NO_SPILL_IN_LOOP() __asm__ __volatile__("/* lathe: no_spill loop */" ::)

/* No register is copied to another in that loop. */
#define LATHE_NO_COPY_IN_LOOP() __asm__ __volatile__("/* lathe: no_copy loop */" ::)

/* At least this many waves of the kernel fit on each SIMD. */
#define LATHE_MIN_OCCUPANCY(waves)                                                                 \
  __asm__ __volatile__("/* lathe: min_occupancy function */" ::"i"(waves))

/* The variable's value stays in `registers`, a string such as "a[0:15]", "q8" or "x9", from here
 * to its last use, and round the loops that carry it. */
#ifdef __AMDGCN__
#define LATHE_PIN(variable, registers)                                                             \
  __asm__ __volatile__("/* lathe: pin */" : "+{" registers "}"(variable))
#else
#define LATHE_PIN(variable, registers)                                                             \
  do {                                                                                             \
    register __typeof__(variable) lathe_pinned __asm__(registers) = (variable);                    \
    __asm__ __volatile__("/* lathe: pin */" : "+r"(lathe_pinned));                                 \
    (variable) = lathe_pinned;                                                                     \
  } while (0)
#endif

#else

#define LATHE_NO_SPILL_IN_FUNCTION() ((void)0)
#define LATHE_NO_SPILL_IN_LOOP() ((void)0)
#define LATHE_NO_COPY_IN_LOOP() ((void)0)
#define LATHE_MIN_OCCUPANCY(waves) ((void)0)
#define LATHE_PIN(variable, registers) ((void)(variable))

#endif

#endif
