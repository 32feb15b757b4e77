#include <drm_fourcc.h>
#include <linux/fb.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "console.h"

// Swift does not import macros that are built from other macros.
static const uint32_t TACTUS_FORMAT_XRGB8888 = DRM_FORMAT_XRGB8888;
static const uint32_t TACTUS_FORMAT_XBGR8888 = DRM_FORMAT_XBGR8888;
static const uint32_t TACTUS_FORMAT_RGB565 = DRM_FORMAT_RGB565;
static const uint32_t TACTUS_FORMAT_BGR565 = DRM_FORMAT_BGR565;
