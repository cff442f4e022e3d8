import type { Target } from "raypick/three/tools";
import * as THREE from "three";

/** Below this sine, a ray runs too nearly along the floor to drag over it. */
const GRAZING = 0.15;

/** Carries some objects, so that the point that was grabbed stays under the pointer. */
export class Drag {
  readonly #grabbed: THREE.Vector3;
  readonly #plane = new THREE.Plane();
  readonly #movers: ((offset: THREE.Vector3) => void)[];

  /** It goes over the floor, unless it `isLifted`. */
  constructor(targets: Target[], grabbed: THREE.Vector3, { direction }: THREE.Ray, isLifted: boolean) {
    const normal = isLifted || Math.abs(direction.y) < GRAZING ? direction : THREE.Object3D.DEFAULT_UP;
    this.#plane.setFromNormalAndCoplanarPoint(normal, (this.#grabbed = grabbed));
    const objects = new Set(
      targets.filter((target) => target.instanceId === undefined).map(({ object }) => carrierOf(object)),
    );
    const isCarried = ({ parent }: THREE.Object3D): boolean =>
      parent !== null && (objects.has(parent) || isCarried(parent));
    const instances = targets.filter(({ object, instanceId }) => instanceId !== undefined && !isCarried(object));
    this.#movers = [
      ...[...objects].filter((object) => !isCarried(object)).map(objectMover),
      ...instances.map(instanceMover),
    ];
  }

  follow(ray: THREE.Ray): void {
    const offset = ray.intersectPlane(this.#plane, new THREE.Vector3())?.sub(this.#grabbed).clampLength(0, 20);
    if (offset) this.#movers.forEach((move) => move(offset));
  }

  cancel(): void {
    this.#movers.forEach((move) => move(new THREE.Vector3()));
  }
}

/** A skin goes where its bones do, so its whole model is moved. */
function carrierOf(object: THREE.Object3D): THREE.Object3D {
  let carrier = object;
  while (object instanceof THREE.SkinnedMesh && carrier.parent?.parent) carrier = carrier.parent;
  return carrier;
}

function objectMover(object: THREE.Object3D): (offset: THREE.Vector3) => void {
  const start = object.getWorldPosition(new THREE.Vector3());
  return (offset) => object.parent!.worldToLocal(object.position.addVectors(start, offset));
}

function instanceMover({ object, instanceId = 0 }: Target): (offset: THREE.Vector3) => void {
  const [mesh, matrix] = [object as THREE.InstancedMesh, new THREE.Matrix4()];
  mesh.getMatrixAt(instanceId, matrix);
  const start = mesh.localToWorld(new THREE.Vector3().setFromMatrixPosition(matrix));
  return (offset) => {
    mesh.setMatrixAt(instanceId, matrix.setPosition(mesh.worldToLocal(start.clone().add(offset))));
    mesh.instanceMatrix.needsUpdate = true;
    mesh.boundingSphere = null;
  };
}
