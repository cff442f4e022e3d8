import { BufferAttribute, BufferGeometry, Color, DoubleSide, Group, SRGBColorSpace, Vector3 } from "three";
import { LineBasicMaterial, LineSegments, Mesh, MeshBasicMaterial, Points, PointsMaterial } from "three";
import type { Explanation } from "./picker.js";

/** Numbers for each vertex of a drawing. */
const STRIDE = 7;

/** Draws a frozen pick over the scene: the camera, its ray, every collision, and the hit or the nearest miss. Picks pass through it. */
export class ExplanationHelper extends Group {
  override readonly type = "ExplanationHelper";

  constructor({ drawing, sideView }: Explanation) {
    super();
    // Vertices are measured from here, so that they keep their digits far from the origin.
    this.position.copy(sideView.target);
    const onTop = {
      vertexColors: true,
      transparent: true,
      depthTest: false,
      depthWrite: false,
      toneMapped: false,
      fog: false,
    };
    this.add(
      new Mesh(geometryOf(drawing.triangles, this.position), new MeshBasicMaterial({ ...onTop, side: DoubleSide })),
      new LineSegments(geometryOf(drawing.segments, this.position), new LineBasicMaterial(onTop)),
      new Points(
        geometryOf(drawing.points, this.position),
        new PointsMaterial({ ...onTop, size: 7, sizeAttenuation: false }),
      ),
    );
    this.children.forEach((child, order) => Object.assign(child, { renderOrder: 1000 + order, raycast: () => {} }));
  }

  /** Frees what it holds on the GPU. */
  override dispose(): void {
    for (const { geometry, material } of this.children as Mesh<BufferGeometry, MeshBasicMaterial>[]) {
      geometry.dispose();
      material.dispose();
    }
  }
}

function geometryOf(vertices: Float64Array, origin: Vector3): BufferGeometry {
  const count = vertices.length / STRIDE;
  const [positions, colors] = [new Float32Array(3 * count), new Float32Array(4 * count)];
  const [position, color] = [new Vector3(), new Color()];
  for (let i = 0, at = 0; i < count; i++, at += STRIDE) {
    position
      .fromArray(vertices, at)
      .sub(origin)
      .toArray(positions, 3 * i);
    color.setRGB(vertices[at + 3], vertices[at + 4], vertices[at + 5], SRGBColorSpace).toArray(colors, 4 * i);
    colors[4 * i + 3] = vertices[at + 6];
  }
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("color", new BufferAttribute(colors, 4));
}
