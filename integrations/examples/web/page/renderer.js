// A plain WebGL renderer. It knows nothing of picking.

/**
 * @typedef {object} Frame
 * @property {Float32Array} background Red, green, blue and alpha.
 * @property {Float32Array} clipFromWorld By columns.
 * @property {Float32Array} triangles Three vertices to a triangle.
 * @property {Float32Array} lines Two vertices to a line, drawn over the triangles.
 */

/** A position, then a colour. */
export const FLOATS_PER_VERTEX = 6;

const VERTEX_SHADER = `#version 300 es
  uniform mat4 clip_from_world;
  layout(location = 0) in vec3 position;
  layout(location = 1) in vec3 color;
  flat out vec3 shade;
  void main() {
    gl_Position = clip_from_world * vec4(position, 1.0);
    shade = color;
  }`;

const FRAGMENT_SHADER = `#version 300 es
  precision highp float;
  flat in vec3 shade;
  out vec4 pixel;
  void main() {
    pixel = vec4(shade, 1.0);
  }`;

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {(frame: Frame) => void}
 */
export function createRenderer(canvas) {
  const gl = canvas.getContext("webgl2", { antialias: false });
  if (!gl) throw new Error("This browser has no WebGL 2.");
  const program = link(gl);
  const matrix = gl.getUniformLocation(program, "clip_from_world");
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  for (const location of [0, 1]) {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 4 * FLOATS_PER_VERTEX, 12 * location);
  }
  gl.enable(gl.DEPTH_TEST);

  /** @type {(mode: GLenum, depthTest: GLenum, vertices: Float32Array) => void} */
  const draw = (mode, depthTest, vertices) => {
    gl.depthFunc(depthTest);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STREAM_DRAW);
    gl.drawArrays(mode, 0, vertices.length / FLOATS_PER_VERTEX);
  };
  return ({ background: [red, green, blue, alpha], clipFromWorld, triangles, lines }) => {
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.clearColor(red, green, blue, alpha);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(matrix, false, clipFromWorld);
    draw(gl.TRIANGLES, gl.LESS, triangles);
    draw(gl.LINES, gl.ALWAYS, lines);
  };
}

/** @param {WebGL2RenderingContext} gl */
function link(gl) {
  const program = gl.createProgram();
  const sources = new Map([[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]]);
  for (const [type, source] of sources) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
  return program;
}
