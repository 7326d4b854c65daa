/* What a sample of a pose's particles tells of them all. */
#ifndef MOTE_POSE_SURVEY_H
#define MOTE_POSE_SURVEY_H

#include "pose/pose.h"

/* Sets its luminance, its outlines, and what kind of thing it is. */
void mote_survey(mote_pose *pose);

#endif
