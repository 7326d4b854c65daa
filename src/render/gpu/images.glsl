/* Every image that a shader may read. Each has the texture unit of its place in this list. */
uniform sampler2D first_image;
uniform sampler2D second_image;
uniform highp usampler2D map_image;
uniform sampler2D model_depths;
uniform sampler2D normal_image;
uniform sampler2D finish_image;
uniform sampler2D order_image;
uniform highp usampler2D from_bindings;
uniform highp usampler2D to_bindings;
uniform highp usampler2D from_nodes;
uniform highp usampler2D to_nodes;
uniform sampler2D from_film_image;
uniform sampler2D to_film_image;
