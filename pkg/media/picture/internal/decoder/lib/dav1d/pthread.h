// WASI has no threads. dav1d is run on one, so it has nothing to lock or wait for.

#include <sys/types.h>

#define PTHREAD_ONCE_INIT 0
#define pthread_once(done, run) (*(done) || (*(done) = 1, run(), 0))
#define pthread_create(...) -1
#define pthread_join(...) 0
#define pthread_attr_init(...) 0
#define pthread_attr_destroy(...) 0
#define pthread_attr_setstacksize(...) 0
#define pthread_mutex_init(...) 0
#define pthread_mutex_destroy(...) 0
#define pthread_mutex_lock(...) 0
#define pthread_mutex_unlock(...) 0
#define pthread_cond_init(...) 0
#define pthread_cond_destroy(...) 0
#define pthread_cond_wait(...) 0
#define pthread_cond_signal(...) 0
#define pthread_cond_broadcast(...) 0
