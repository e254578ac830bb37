/* Windows can't say whether a read would wait, so a thread reads ahead by one piece. */
#include "os/standard_input.h"

#include "os/clock.h"

#include <math.h>
#include <string.h>
#include <windows.h>

enum {
    PIECE_UNITS = 1024,
    CTRL_D = 0x04,
    CTRL_Z = 0x1a,
};

/* Within this many seconds of being asked, the thread has read what was there already. */
static const double MOMENT = 0.01;

static double asked_at;
static HANDLE is_wanted;
static HANDLE has_arrived;
static char piece[3 * PIECE_UNITS];
static size_t piece_length;
static size_t piece_taken;

/* Only the wide function gives letters beyond ASCII. */
static size_t read_console(HANDLE input)
{
    WCHAR units[PIECE_UNITS];
    DWORD count = 0;
    while (count == 0) { /* As after Ctrl-C. */
        if (!ReadConsoleW(input, units, PIECE_UNITS, &count, NULL)) {
            return 0;
        }
    }
    if (units[0] == CTRL_Z || units[0] == CTRL_D) {
        return 0;
    }
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, units, (int)count, piece, sizeof piece, NULL,
                                       NULL);
}

static size_t read_piece(void)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD count;
    if (GetConsoleMode(input, &count)) {
        return read_console(input);
    }
    return ReadFile(input, piece, sizeof piece, &count, NULL) ? count : 0;
}

static DWORD WINAPI read_ahead(void *unused)
{
    (void)unused;
    do {
        WaitForSingleObject(is_wanted, INFINITE);
        piece_length = read_piece();
        piece_taken = 0;
        SetEvent(has_arrived);
    } while (piece_length > 0);
    return 0;
}

static void ask_for_piece(void)
{
    ResetEvent(has_arrived);
    SetEvent(is_wanted);
    asked_at = os_clock_seconds();
}

bool standard_input_await(double seconds)
{
    if (!has_arrived) {
        is_wanted = CreateEventA(NULL, false, false, NULL);
        has_arrived = CreateEventA(NULL, true, false, NULL);
        CloseHandle(CreateThread(NULL, 0, read_ahead, NULL, 0, NULL));
        ask_for_piece();
    }
    /* A file has always arrived. */
    if (seconds == INFINITY || GetFileType(GetStdHandle(STD_INPUT_HANDLE)) == FILE_TYPE_DISK) {
        return WaitForSingleObject(has_arrived, INFINITE) == WAIT_OBJECT_0;
    }
    seconds = fmax(seconds, asked_at + MOMENT - os_clock_seconds());
    return WaitForSingleObject(has_arrived, (DWORD)ceil(seconds * 1e3)) == WAIT_OBJECT_0;
}

size_t standard_input_read(char *bytes, size_t room)
{
    standard_input_await(INFINITY);
    size_t count = piece_length - piece_taken < room ? piece_length - piece_taken : room;
    memcpy(bytes, piece + piece_taken, count);
    piece_taken += count;
    if (count > 0 && piece_taken == piece_length) {
        ask_for_piece();
    }
    return count;
}
