/* MinGW would link its own versions of these, which use the x87 and are several times as slow as
 * the system's. Its import library has the system's too, but only as pointers. */
#include <math.h>

extern double (*__imp_sin)(double);
extern double (*__imp_cos)(double);
extern double (*__imp_exp)(double);
extern double (*__imp_log)(double);
extern double (*__imp_pow)(double, double);

double sin(double x)
{
    return __imp_sin(x);
}

double cos(double x)
{
    return __imp_cos(x);
}

double exp(double x)
{
    return __imp_exp(x);
}

double log(double x)
{
    return __imp_log(x);
}

double pow(double x, double y)
{
    return __imp_pow(x, y);
}
