// Spheres that surely hold an object as it is drawn now. They only spare work: raypick decides every hit.

import { type BufferGeometry, type InstancedMesh, Matrix4, type SkinnedMesh } from "three";
import { type Drawable, Kind } from "./kinds.js";
import { type Attribute, floatsOf, stampAttribute } from "./mirror/attributes.js";
import type { GeometryCopy } from "./mirror/geometry.js";
import { instanceCount } from "./mirror/placement.js";
import { morphOffsets } from "./mirror/positions.js";
import { Stamp } from "./mirror/stamp.js";

export interface Sphere {
  x: number;
  y: number;
  z: number;
  radius: number;
}

/** A scene has few larger crowds, and they have a tree of their own. */
const MOST_INSTANCES = 1000;

/** Covers the rounding of poses, which are blended in 32 bits. */
const POSE_ROUNDING = 1e-4;

const matrix = new Matrix4();
const scratch: Sphere = { x: 0.5, y: 0.5, z: 0.5, radius: 0.5 };

/** A sphere in the object's own space, given its measured copy. There is none where it would not pay. */
export function sphereOf(object: Drawable, kind: Kind, copy: GeometryCopy): Sphere | undefined {
  if (kind >= Kind.Sprite || (kind === Kind.Mesh && !object.morphTargetInfluences)) return copy;
  if (kind === Kind.Batched) return undefined;
  if (kind === Kind.Instanced) return aroundInstances(object as InstancedMesh, copy);
  const morphed = { x: copy.x, y: copy.y, z: copy.z, radius: copy.radius + morphReach(object) };
  return kind === Kind.Skinned ? aroundSkin(object as SkinnedMesh, morphed) : widened(morphed, POSE_ROUNDING);
}

/** A bound on how much a matrix stretches anything, even if it shears: Gershgorin's, on the dot products of its axes. */
export function stretchSquared(m: number[]): number {
  const xx = m[0] * m[0] + m[1] * m[1] + m[2] * m[2];
  const yy = m[4] * m[4] + m[5] * m[5] + m[6] * m[6];
  const zz = m[8] * m[8] + m[9] * m[9] + m[10] * m[10];
  const xy = Math.abs(m[0] * m[4] + m[1] * m[5] + m[2] * m[6]);
  const xz = Math.abs(m[0] * m[8] + m[1] * m[9] + m[2] * m[10]);
  const yz = Math.abs(m[4] * m[8] + m[5] * m[9] + m[6] * m[10]);
  // The greatest of three, with no branch to guess wrongly.
  const larger = 0.5 * (xx + yy + Math.abs(xx - yy));
  return 0.5 * (larger + zz + Math.abs(larger - zz)) + xy + xz + yz;
}

/** Writes a sphere around the moved one into `out`, which may be the same. */
function move({ x, y, z, radius }: Sphere, { elements: m }: Matrix4, out: Sphere): Sphere {
  out.x = m[0] * x + m[4] * y + m[8] * z + m[12];
  out.y = m[1] * x + m[5] * y + m[9] * z + m[13];
  out.z = m[2] * x + m[6] * y + m[10] * z + m[14];
  out.radius = radius * Math.sqrt(stretchSquared(m));
  return out;
}

/** Takes in what scaling about the origin by up to this share would move. */
function widened({ x, y, z, radius }: Sphere, share: number): Sphere {
  return { x, y, z, radius: radius + share * (radius + Math.sqrt(x * x + y * y + z * z)) };
}

/** Grows one sphere to hold another. A NaN stays in the radius, and such a sphere is never missed. */
function grow(sphere: Sphere, other: Sphere): void {
  const dx = other.x - sphere.x;
  const dy = other.y - sphere.y;
  const dz = other.z - sphere.z;
  sphere.radius = Math.max(sphere.radius, Math.sqrt(dx * dx + dy * dy + dz * dz) + other.radius);
}

/** Values that take a pass over an attribute, each kept for as long as its stamp holds. */
class Memo<T> {
  readonly #entries = new WeakMap<Attribute, { stamp: Stamp; value?: T }>();

  of(attribute: Attribute, addRest: (stamp: Stamp) => void, compute: () => T): T {
    let entry = this.#entries.get(attribute);
    if (!entry) this.#entries.set(attribute, (entry = { stamp: new Stamp() }));
    stampAttribute(entry.stamp, attribute);
    addRest(entry.stamp);
    if (entry.stamp.hasChanged()) entry.value = compute();
    entry.stamp.accept();
    return entry.value!;
  }
}

const crowds = new Memo<Sphere>();
const longestOffsets = new Memo<number>();
const weightErrors = new Memo<number>();

function aroundInstances(mesh: InstancedMesh, copy: GeometryCopy): Sphere | undefined {
  const count = instanceCount(mesh);
  if (count === 0 || count > MOST_INSTANCES || mesh.geometry.morphAttributes.position) return undefined;
  const compute = (): Sphere => {
    const around = (instance: number): Sphere =>
      move(copy, matrix.fromArray(mesh.instanceMatrix.array, 16 * instance), scratch);
    const sphere = { ...around(0) };
    for (let instance = 1; instance < count; instance++) grow(sphere, around(instance));
    return sphere;
  };
  return crowds.of(mesh.instanceMatrix, (stamp) => stamp.add(count).add(copy).add(copy.revision), compute);
}

/** The farthest that its morph targets move any vertex. */
function morphReach({ geometry, morphTargetInfluences = [] }: Drawable): number {
  const targets = geometry.morphAttributes.position ?? [];
  let reach = 0;
  for (let i = 0; i < targets.length; i++) {
    if (morphTargetInfluences[i]) reach += Math.abs(morphTargetInfluences[i]) * longestOffset(geometry, targets[i]);
  }
  return reach;
}

function longestOffset(geometry: BufferGeometry, target: Attribute): number {
  const { position } = geometry.attributes;
  const compute = (): number => {
    const offsets = morphOffsets(geometry, target, floatsOf(position, 3, Math.floor(position.count), "positions"));
    let most = 0;
    for (let i = 0; i < offsets.length; i += 3)
      most = Math.max(most, offsets[i] ** 2 + offsets[i + 1] ** 2 + offsets[i + 2] ** 2);
    return Math.sqrt(most);
  };
  return longestOffsets.of(
    target,
    (stamp) => stampAttribute(stamp.add(geometry.morphTargetsRelative), position),
    compute,
  );
}

/** A vertex is a weighted mean of the places where its bones would put it, so it lies in any sphere around those. */
function aroundSkin(
  { geometry, skeleton, bindMatrix, bindMatrixInverse }: SkinnedMesh,
  rest: Sphere,
): Sphere | undefined {
  const { skinIndex, skinWeight } = geometry.attributes;
  if (!skeleton?.bones.length || !skinIndex || !skinWeight) return undefined;
  const { bones, boneInverses } = skeleton;
  const bound = move(rest, bindMatrix, rest);
  let sphere: Sphere | undefined;
  for (let i = 0; i < bones.length; i++) {
    if (!bones[i]) return undefined;
    const posed = move(move(bound, boneInverses[i], scratch), bones[i].matrixWorld, scratch);
    if (sphere) grow(sphere, posed);
    else sphere = { x: posed.x, y: posed.y, z: posed.z, radius: posed.radius };
  }
  return widened(move(sphere!, bindMatrixInverse, scratch), POSE_ROUNDING + weightError(skinWeight));
}

/** The most by which any vertex's weights fail to sum to 1. */
function weightError(attribute: Attribute): number {
  const compute = (): number => {
    const weights = floatsOf(attribute, 4, Math.floor(attribute.count), "skin weights");
    let most = 0;
    for (let i = 0; i < weights.length; i += 4)
      most = Math.max(most, Math.abs(weights[i] + weights[i + 1] + weights[i + 2] + weights[i + 3] - 1));
    return most;
  };
  return weightErrors.of(attribute, (stamp) => stamp.add(attribute.count), compute);
}
