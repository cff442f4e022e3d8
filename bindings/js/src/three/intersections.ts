// Hits in the form that three.js gives them.

import { type Intersection, type Mesh, type Ray, Vector2, Vector3 } from "three";
import { Field } from "../engine/reply.js";
import { Kind } from "./kinds.js";
import type { Attribute } from "./mirror/attributes.js";
import type { BatchedInternals, Part } from "./mirror/parts.js";
import type { Subject } from "./mirror/placement.js";

/** A corner's value of an attribute. */
const corner = new Vector3();

function vectorAt(numbers: Float64Array, at: number): Vector3 {
  return new Vector3(numbers[at], numbers[at + 1], numbers[at + 2]);
}

/**
 * The hit at some place among the module's numbers. `slot` counts from the object's first.
 * With a `ray`, the `point` of a point or a fat line lies on that, as three.js has it.
 */
export function intersectionAt(
  numbers: Float64Array,
  at: number,
  subject: Subject,
  slot: number,
  ray: Ray | null,
): Intersection {
  const { object, kind, parts } = subject;
  const hit: Intersection = {
    distance: numbers[at + Field.Distance],
    point: vectorAt(numbers, at + Field.Point),
    object,
  };
  const batch = kind === Kind.Batched ? (object as unknown as BatchedInternals)._instanceInfo[slot] : undefined;
  const part = parts[batch ? batch.geometryIndex : slot % parts.length];
  if (kind >= Kind.Points) {
    describeStroke(hit, subject, part, numbers[at + Field.Primitive], ray);
  } else if (kind === Kind.Sprite) {
    hit.uv = uvAt(numbers, at, object as Mesh, "uv");
    hit.face = null;
  } else {
    describeTriangle(hit, numbers, at, object as Mesh, part);
    if (batch) hit.batchId = slot;
    if (kind === Kind.Instanced) hit.instanceId = Math.floor(slot / parts.length);
  }
  return hit;
}

function describeTriangle(hit: Intersection, numbers: Float64Array, at: number, mesh: Mesh, part: Part): void {
  const { attributes } = mesh.geometry;
  if (attributes.uv) hit.uv = uvAt(numbers, at, mesh, "uv");
  if (attributes.uv1) hit.uv1 = uvAt(numbers, at, mesh, "uv1");
  if (attributes.normal) {
    const normal = interpolate(numbers, at, mesh, "normal", attributes.normal, new Vector3());
    hit.normal = normal.dot(corner.fromArray(numbers, at + Field.LocalSight)) > 0 ? normal.negate() : normal;
  }
  hit.face = {
    a: numbers[at + Field.Vertices] >>> 0,
    b: numbers[at + Field.Vertices + 1] >>> 0,
    c: numbers[at + Field.Vertices + 2] >>> 0,
    normal: vectorAt(numbers, at + Field.LocalNormal),
    materialIndex: part.materialIndex,
  };
  hit.barycoord = vectorAt(numbers, at + Field.Weights);
  hit.faceIndex = Math.floor(part.piece.start / 3) + (numbers[at + Field.Primitive] >>> 0);
}

const sum = new Vector3();

function uvAt(numbers: Float64Array, at: number, mesh: Mesh, name: string): Vector2 | undefined {
  const attribute = mesh.geometry.attributes[name];
  if (!attribute) return undefined;
  interpolate(numbers, at, mesh, name, attribute, sum.set(0, 0, 0));
  return new Vector2(sum.x, sum.y);
}

function interpolate(
  numbers: Float64Array,
  at: number,
  mesh: Mesh,
  name: string,
  attribute: Attribute,
  total: Vector3,
): Vector3 {
  if (!attribute.array) return total;
  const isPosed = mesh.morphTargetInfluences !== undefined || "isSkinnedMesh" in mesh;
  for (let i = 0; i < 3; i++) {
    const vertex = numbers[at + Field.Vertices + i] >>> 0;
    if (isPosed && mesh.isMesh) mesh.getVertexAttribute(name, vertex, corner);
    else
      corner.set(attribute.getX(vertex), attribute.getY(vertex), attribute.itemSize > 2 ? attribute.getZ(vertex) : 0);
    total.addScaledVector(corner, numbers[at + Field.Weights + i]);
  }
  return total;
}

function describeStroke(
  hit: Intersection,
  { object, kind }: Subject,
  { piece }: Part,
  primitive: number,
  ray: Ray | null,
): void {
  const onStroke = hit.point;
  if (ray && (kind === Kind.Points || kind === Kind.FatLines))
    hit.point = ray.direction.clone().setLength(hit.distance).add(ray.origin);
  if (kind === Kind.FatLines) {
    Object.assign(hit, { pointOnLine: onStroke.clone(), face: null, faceIndex: primitive, uv: null, uv1: null });
    return;
  }
  if (kind === Kind.Points) {
    if (ray) hit.distanceToRay = hit.point.distanceTo(onStroke);
    hit.index = object.geometry.index?.getX(piece.start + primitive) ?? piece.start + primitive;
  } else {
    hit.index = piece.places ? piece.places[primitive] : piece.start + 2 * primitive;
  }
  hit.face = hit.faceIndex = hit.barycoord = null;
}
