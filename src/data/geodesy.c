#include "data/geodesy.h"

#include "data/vec3.h"

static const double radius = 6378137, flattening = 1 / 298.257223563;

// In Earth-centred axes.
typedef struct {
    cm_vec3 point, east, north, up;
} tangent_plane;

static double squared_axis_ratio(void)
{
    return (1 - flattening) * (1 - flattening);
}

static tangent_plane plane_at(cm_geodetic place)
{
    const double latitude = place.latitude * CM_DEGREE, longitude = place.longitude * CM_DEGREE;
    const cm_vec3 east = {{-sin(longitude), cos(longitude), 0}};
    const cm_vec3 up = {{cos(latitude) * east.v[1], -cos(latitude) * east.v[0], sin(latitude)}};
    const double normal = radius / sqrt(1 - (1 - squared_axis_ratio()) * up.v[2] * up.v[2]);
    cm_vec3 point = cm_scaled3(normal, up);
    point.v[2] *= squared_axis_ratio();
    return (tangent_plane){point, east, cm_cross3(up, east), up};
}

cm_pose cm_geodetic_to_local(cm_geodetic origin, cm_geodetic place)
{
    const tangent_plane plane = plane_at(origin);
    const cm_vec3 offset = cm_plus3(plane_at(place).point, -1, plane.point);
    return (cm_pose){cm_dot3(offset, plane.east), cm_dot3(offset, plane.north), NAN};
}

// The inner product in which the ellipsoid is a sphere.
static double round_dot(cm_vec3 a, cm_vec3 b)
{
    a.v[2] /= squared_axis_ratio();
    return cm_dot3(a, b);
}

// Drops from the plane to the ellipsoid: the root near 0 of |p + h up|^2 = radius^2.
cm_geodetic cm_local_to_geodetic(cm_geodetic origin, cm_pose pose)
{
    const tangent_plane plane = plane_at(origin);
    cm_vec3 p = cm_plus3(cm_plus3(plane.point, pose.x, plane.east), pose.y, plane.north);
    const double a = round_dot(plane.up, plane.up), b = round_dot(p, plane.up);
    const double c = round_dot(p, p) - radius * radius;
    p = cm_plus3(p, -c / (b + sqrt(b * b - a * c)), plane.up);
    return (cm_geodetic){atan2(p.v[2], squared_axis_ratio() * hypot(p.v[0], p.v[1])) / CM_DEGREE,
                         atan2(p.v[1], p.v[0]) / CM_DEGREE};
}

cm_pose cm_pose_rebase(cm_pose pose, cm_geodetic from, cm_geodetic to)
{
    if (!cm_geodetic_is_known(from) || !cm_geodetic_is_known(to) ||
        (from.latitude == to.latitude && from.longitude == to.longitude))
        return pose;
    const cm_vec3 east = plane_at(from).east;
    const tangent_plane plane = plane_at(to);
    cm_pose moved = cm_geodetic_to_local(to, cm_local_to_geodetic(from, pose));
    moved.yaw =
        cm_wrap_angle(pose.yaw + atan2(cm_dot3(east, plane.north), cm_dot3(east, plane.east)));
    return moved;
}
