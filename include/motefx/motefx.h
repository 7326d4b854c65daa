/* The core: everything that needs only the C library. docs/library.md is the guide. */
#ifndef MOTEFX_MOTEFX_H
#define MOTEFX_MOTEFX_H

#include "cpu.h"
#include "host.h"
#include "mesh.h"
#include "scene.h"
#include "script.h"
#include "view.h"

#endif
