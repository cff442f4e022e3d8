// Puts objects into the slots of a world.

import { type Camera, type InstancedMesh, Matrix4, type SkinnedMesh, type Sprite } from "three";
import type { Engine, World } from "../../engine/engine.js";
import { type Drawable, Kind } from "../kinds.js";
import { stampAttribute } from "./attributes.js";
import type { Crowd, GeometryCopy } from "./geometry.js";
import type { BatchedInternals, Part } from "./parts.js";

const NO_JOINTS = new Float64Array(0);
const scratch = new Matrix4();
const facing = new Matrix4();

/** An object, with its geometry's copy and its parts up to date. */
export interface Subject {
  object: Drawable;
  kind: Kind;
  copy: GeometryCopy;
  parts: Part[];
}

export function hasInstances(kind: Kind): boolean {
  return kind === Kind.Instanced || kind === Kind.Batched;
}

/** Each instance takes a row of slots, one for each of its parts. */
export function slotsPerInstance({ kind, parts }: Subject): number {
  return kind === Kind.Batched ? 1 : parts.length;
}

export function slotCount(subject: Subject): number {
  if (subject.kind === Kind.Batched) return (subject.object as unknown as BatchedInternals)._instanceInfo.length;
  return subject.parts.length * (subject.kind === Kind.Instanced ? instanceCount(subject.object as InstancedMesh) : 1);
}

export function instanceCount({ count, instanceMatrix }: InstancedMesh): number {
  return Math.max(0, Math.floor(Math.min(count, instanceMatrix.count))) || 0;
}

/** The matrix that an object is drawn with. A sprite's is good until the next call. */
export function drawnMatrix(object: Drawable, kind: Kind, camera: Camera | null): number[] {
  return kind === Kind.Sprite ? spriteMatrix(object as Sprite, camera) : object.matrixWorld.elements;
}

/** What a sprite's vertex shader does to its square. */
function spriteMatrix({ matrixWorld, center, material }: Sprite, camera: Camera | null): number[] {
  if (!camera) throw new Error("a sprite faces a camera, and the raycaster's `camera` is not set");
  const model = matrixWorld.elements;
  const view = camera.matrixWorldInverse.elements;
  const out = facing.elements;
  const depth = -(view[2] * model[12] + view[6] * model[13] + view[10] * model[14] + view[14]);
  const gain = material.sizeAttenuation === false && "isPerspectiveCamera" in camera ? depth : 1;
  const width = gain * Math.sqrt(model[0] ** 2 + model[1] ** 2 + model[2] ** 2);
  const height = gain * Math.sqrt(model[4] ** 2 + model[5] ** 2 + model[6] ** 2);
  const cos = material.rotation ? Math.cos(material.rotation) : 1;
  const sin = material.rotation ? Math.sin(material.rotation) : 0;
  for (let axis = 0; axis < 3; axis++) {
    const right = view[4 * axis];
    const up = view[4 * axis + 1];
    out[axis] = (right * cos + up * sin) * width;
    out[4 + axis] = (up * cos - right * sin) * height;
    out[8 + axis] = view[4 * axis + 2] * width;
    out[12 + axis] = model[12 + axis] + (0.5 - center.x) * out[axis] + (0.5 - center.y) * out[4 + axis];
  }
  return out;
}

/** Places an object that has no instances, from slot `first` on. */
export function placeOne(engine: Engine, world: World, first: number, subject: Subject, matrix: number[]): void {
  const { object, kind, copy, parts } = subject;
  engine.sendMatrix(matrix);
  for (let i = 0; i < parts.length; i++)
    engine.checked(world.place(first + i, first, parts[i].piece.shape, parts[i].look));
  if (kind < Kind.Points && (copy.hasSkin || copy.morphTargetCount > 0)) {
    const joints = kind === Kind.Skinned ? jointsOf(object as SkinnedMesh) : NO_JOINTS;
    pose(world, first, subject, joints, object.morphTargetInfluences);
  }
}

/** Places the instances of an object from slot `first` on, unless they are as they were. */
export function placeCrowd(
  engine: Engine,
  { world, stamp }: Crowd,
  first: number,
  subject: Subject,
  matrix: number[],
): void {
  const { object, kind, copy, parts } = subject;
  const [instanced, batched] = [object as InstancedMesh, object as unknown as BatchedInternals];
  stamp.add(first).add(copy).add(copy.revision).add(slotCount(subject)).addAll(matrix);
  for (const { piece, look } of parts) stamp.add(piece).add(look);
  if (kind === Kind.Batched) {
    stamp.add(batched._matricesTexture).add(batched._matricesTexture.version);
    for (const { active, visible, geometryIndex } of batched._instanceInfo)
      stamp.add(active && visible ? geometryIndex : -1);
  } else {
    stampAttribute(stamp, instanced.instanceMatrix);
    stamp
      .add(instanced.morphTexture)
      .add(instanced.morphTexture?.version)
      .addAll(object.morphTargetInfluences ?? NO_JOINTS);
  }
  if (!stamp.hasChanged()) return;
  engine.sendMatrix(matrix);
  if (kind === Kind.Batched) placeBatch(world, first, batched, parts);
  else placeInstances(world, first, subject, instanced);
  stamp.accept();
}

function placeBatch(world: World, first: number, mesh: BatchedInternals, parts: Part[]): void {
  mesh._instanceInfo.forEach(({ active, visible, geometryIndex }, id) => {
    if (!active || !visible) return world.vacate(first + id);
    const matrix = mesh._matricesTexture.image.data.subarray(16 * id, 16 * (id + 1));
    world.place_instances(
      first + id,
      first + id,
      1,
      parts[geometryIndex].piece.shape,
      parts[geometryIndex].look,
      matrix,
    );
  });
}

function placeInstances(world: World, first: number, subject: Subject, mesh: InstancedMesh): void {
  const [{ parts, copy }, count] = [subject, instanceCount(mesh)];
  const matrices = mesh.instanceMatrix.array.subarray(0, 16 * count) as Float32Array;
  parts.forEach(({ piece, look }, i) =>
    world.place_instances(first + i, first, parts.length, piece.shape, look, matrices),
  );
  // Each row of the texture has a base weight, and then one for each target.
  const [rows, width] = [mesh.morphTexture?.image.data as Float32Array | undefined, copy.morphTargetCount + 1];
  for (let instance = 0; instance < count && copy.morphTargetCount > 0; instance++) {
    const weights = rows?.subarray(instance * width + 1, (instance + 1) * width) ?? mesh.morphTargetInfluences;
    pose(world, first + instance * parts.length, subject, NO_JOINTS, weights);
  }
}

function pose(
  world: World,
  first: number,
  { copy, parts }: Subject,
  joints: Float64Array,
  weights?: ArrayLike<number>,
): void {
  const morphWeights = new Float32Array(copy.morphTargetCount);
  for (let target = 0; target < morphWeights.length; target++) morphWeights[target] = weights?.[target] ?? 0;
  parts.forEach(({ piece }, i) => world.pose(first + i, piece.shape, joints, morphWeights));
}

let jointBuffer = NO_JOINTS;

/** The matrices that the vertex shader blends, in the mesh's own space. They are good until the next call. */
function jointsOf({ skeleton, bindMatrix, bindMatrixInverse }: SkinnedMesh): Float64Array {
  if (!skeleton) return NO_JOINTS;
  if (jointBuffer.length < 16 * skeleton.bones.length) jointBuffer = new Float64Array(16 * skeleton.bones.length);
  const joints = jointBuffer.subarray(0, 16 * skeleton.bones.length);
  skeleton.bones.forEach((bone, i) => {
    scratch.multiplyMatrices(skeleton.boneInverses[i], bindMatrix);
    if (bone) scratch.premultiply(bone.matrixWorld);
    scratch.premultiply(bindMatrixInverse).toArray(joints, 16 * i);
    // three.js gives a matrix of zeros as the inverse of one that has none, as at a scale of zero.
    joints[16 * i + 15] = 1;
  });
  return joints;
}
