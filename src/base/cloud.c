#include "base/cloud.h"

#include "base/memory.h"

void mote_cloud_free(const mote_host *host, mote_cloud *cloud)
{
    mote_free(host, cloud->positions);
    mote_free(host, cloud->colors);
    mote_free(host, cloud->normals);
    mote_free(host, cloud->model);
    mote_free(host, cloud->ride);
    mote_free(host, cloud->film);
    mote_free(host, cloud->bindings);
    *cloud = (mote_cloud){0};
}
