#include "os/process.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* The shell leaves `*_test.lua` to us. */
int _dowildcard = -1; /* NOLINT: the C library's name */

static UINT console_code_page;

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static void restore_console(void)
{
    SetConsoleOutputCP(console_code_page);
}

static void prepare_output(FILE *stream)
{
    DWORD mode;
    if (_fileno(stream) < 0) { /* A game that was started by its icon has none. */
        stream = freopen("NUL", "wb", stream);
    }
    if (!stream) {
        return;
    }
    if (GetConsoleMode(handle_of(stream), &mode)) {
        SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    _setmode(_fileno(stream), O_BINARY);
}

void os_process_prepare(void)
{
    _fmode = O_BINARY;
    prepare_output(stdout);
    prepare_output(stderr);
    setvbuf(stderr, NULL, _IONBF, 0);
    console_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
    }
}

/* Windows sends no signal for that. */
void os_process_outlive_readers(void)
{
}

/* isatty would take NUL for one. */
bool os_process_is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}

bool os_process_set_variable(const char *name, const char *value)
{
    enum {
        MOST_UNITS = 4096
    };
    WCHAR wide_name[MOST_UNITS];
    WCHAR wide_value[MOST_UNITS];
    return MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, MOST_UNITS) &&
           MultiByteToWideChar(CP_UTF8, 0, value, -1, wide_value, MOST_UNITS) &&
           SetEnvironmentVariableW(wide_name, wide_value);
}

void os_process_abandon(const char *line)
{
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, (DWORD)strlen(line), &written, NULL);
    TerminateProcess(GetCurrentProcess(), 1);
    abort();
}
