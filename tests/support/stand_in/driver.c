// A Vulkan driver that renders with lavapipe and answers as some other GPU would.
//
// Each copy of the library is one driver. It reads LIBRARY.conf, which mod.ts writes, and appends
// what it is asked to do to the machine's log. Files named GPU.lose, GPU.wait, GPU.idle, GPU.gone,
// GPU.allocate, GPU.acquire and GPU.present in the machine's folder bring on faults while a program runs.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define EXPORT __attribute__((visibility("default")))
#define MAX_GPUS 4
#define MAX_OBJECTS 1024
#define MAX_ALLOCATIONS 4096
#define TEXT 256

typedef struct {
  char id[TEXT], name[TEXT], crash_at[TEXT], hang_at[TEXT], fail_at[TEXT], lose_at[TEXT];
  unsigned vendor, device, type, bus, texture_edge, storage_buffers, nonconformant, no_bc;
  unsigned no_compute, lose_for_good, one_swapchain, timestamp_period, submits;
  unsigned memory_mb, refusals;
  char passing_call[TEXT];  // this call fails once in each process, at its turn, with -passing_error
  unsigned passing_turn, passing_error, passing_calls;
  VkDeviceSize allocated;
} Gpu;

// A handle of lavapipe's, and what it stands for.
typedef struct Object {
  const void *handle;
  Gpu *gpu;
  struct Object *device;           // of a queue, or a device itself
  bool lost, surface_lost;         // of a device
  uint64_t submitted, awaited;     // of a device: the highest values on its timeline
  VkInstance instances[MAX_GPUS];  // of an instance: lavapipe has one GPU in each
} Object;

static Gpu gpus[MAX_GPUS];
static unsigned gpu_count;
static char folder[TEXT], lavapipe_path[TEXT];
static bool is_survey;
static void *lavapipe;
static PFN_vkGetInstanceProcAddr lavapipe_lookup;
static Object objects[MAX_OBJECTS];
static unsigned object_count;
static struct { VkDeviceMemory memory; VkDeviceSize size; } allocations[MAX_ALLOCATIONS];

#define HOOKS(X) \
  X(CreateInstance) X(DestroyInstance) X(EnumeratePhysicalDevices) X(GetDeviceProcAddr) \
  X(EnumeratePhysicalDeviceGroups) X(EnumerateDeviceExtensionProperties) \
  X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures) \
  X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceQueueFamilyProperties) \
  X(GetPhysicalDeviceSurfaceSupportKHR) X(CreateDevice) X(GetDeviceQueue) X(QueueSubmit) \
  X(WaitSemaphores) X(CreateGraphicsPipelines) X(CreateSwapchainKHR) X(AcquireNextImageKHR) \
  X(DestroyDevice) X(AllocateMemory) X(FreeMemory) X(QueuePresentKHR) X(DeviceWaitIdle)

#define DECLARE(name) static PFN_vk##name real_##name;
HOOKS(DECLARE)

static Object *find(const void *handle) {
  for (unsigned i = 0; i < object_count; i++)
    if (objects[i].handle == handle) return &objects[i];
  abort();
}

// lavapipe reuses addresses, so a handle may replace an earlier one.
static Object *add(const void *handle, Gpu *gpu) {
  for (unsigned i = 0; i < object_count; i++)
    if (objects[i].handle == handle) return objects[i] = (Object){handle, gpu}, &objects[i];
  if (object_count == MAX_OBJECTS) abort();
  objects[object_count] = (Object){handle, gpu};
  return &objects[object_count++];
}

static void note(const Gpu *gpu, const char *event) {
  char path[2 * TEXT];
  snprintf(path, sizeof path, "%s/log", folder);
  int log = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
  dprintf(log, "%d %s %s %s\n", getpid(), is_survey ? "survey" : "app", gpu->id, event);
  close(log);
}

// Crashes or hangs here if the GPU is set to, and says whether the step is to fail.
static bool fails(const Gpu *gpu, const char *step) {
  if (!strcmp(gpu->crash_at, step)) note(gpu, "crash"), *(volatile int *)NULL = 0;
  if (!strcmp(gpu->hang_at, step)) for (note(gpu, "hang");;) pause();
  return !strcmp(gpu->fail_at, step);
}

static const char *trigger_path(const Gpu *gpu, const char *kind) {
  static __thread char path[3 * TEXT];
  snprintf(path, sizeof path, "%s/%s.%s", folder, gpu->id, kind);
  return path;
}

static bool is_gone(const Gpu *gpu) { return access(trigger_path(gpu, "gone"), F_OK) == 0; }

// A trigger file holds "VALUE TIMES". Uses it up once and gives the value, or 0 if there is none.
static int take_trigger(const Gpu *gpu, const char *kind) {
  const char *path = trigger_path(gpu, kind);
  FILE *file = is_survey ? NULL : fopen(path, "r+");
  if (!file) return 0;
  int value = 0, times = 0;
  if (fscanf(file, "%d %d", &value, &times) == 2 && times > 1) {
    rewind(file);
    fprintf(file, "%d %d ", value, times - 1);
  } else unlink(path);
  fclose(file);
  return value;
}

static VkResult passing_fault(Gpu *gpu, const char *call) {
  if (strcmp(gpu->passing_call, call) || ++gpu->passing_calls != gpu->passing_turn) return 0;
  return -(int)gpu->passing_error;
}

static void read_setting(const char *key, const char *value) {
  if (!strcmp(key, "folder")) strcpy(folder, value);
  if (!strcmp(key, "lavapipe")) strcpy(lavapipe_path, value);
  if (!strcmp(key, "id") && gpu_count < MAX_GPUS) gpu_count++;
  if (gpu_count == 0) return;
  Gpu *gpu = &gpus[gpu_count - 1];
#define WORD(field) if (!strcmp(key, #field)) strcpy(gpu->field, value);
#define NUMBER(field) if (!strcmp(key, #field)) gpu->field = strtoul(value, NULL, 10);
  WORD(id) WORD(name) WORD(crash_at) WORD(hang_at) WORD(fail_at) WORD(lose_at)
  NUMBER(vendor) NUMBER(device) NUMBER(type) NUMBER(bus) NUMBER(texture_edge)
  NUMBER(storage_buffers) NUMBER(nonconformant) NUMBER(no_bc) NUMBER(no_compute)
  NUMBER(lose_for_good) NUMBER(one_swapchain) NUMBER(timestamp_period) NUMBER(memory_mb)
  WORD(passing_call) NUMBER(passing_turn) NUMBER(passing_error)
}

static void unload(void) {
  for (unsigned i = 0; i < gpu_count; i++) fails(&gpus[i], "exit");
}

__attribute__((constructor)) static void load(int argc, char **argv) {
  // Wine drops its own first argument, and leaves the count as it was.
  for (int i = 0; i < argc && argv[i]; i++) is_survey |= !strcmp(argv[i], "--gantry-survey-child");
  Dl_info self;
  dladdr((void *)load, &self);
  char path[2 * TEXT], key[TEXT], value[TEXT];
  snprintf(path, sizeof path, "%s.conf", self.dli_fname);
  FILE *file = fopen(path, "r");
  while (fscanf(file, "%255s %255[^\n]", key, value) == 2) read_setting(key, value);
  fclose(file);
  for (unsigned i = 0; i < gpu_count; i++) note(&gpus[i], "load"), fails(&gpus[i], "load");
  atexit(unload);
  lavapipe = dlopen(lavapipe_path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  lavapipe_lookup = (PFN_vkGetInstanceProcAddr)dlsym(lavapipe, "vk_icdGetInstanceProcAddr");
}

// Instances and physical devices

static VkResult CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *alloc,
                               VkInstance *out) {
  VkInstance instances[MAX_GPUS] = {0};
  for (unsigned i = 0; i < gpu_count; i++) {
    if (getenv("DISPLAY")) note(&gpus[i], "display");
    if (fails(&gpus[i], "instance")) return VK_ERROR_INCOMPATIBLE_DRIVER;
    VkResult result = real_CreateInstance(info, alloc, &instances[i]);
    if (result != VK_SUCCESS) return result;
  }
  *out = instances[0];
  note(gpus, "instance");
  memcpy(add(*out, NULL)->instances, instances, sizeof instances);
#define RESOLVE(name) real_##name = (PFN_vk##name)lavapipe_lookup(*out, "vk" #name) ?: real_##name;
  HOOKS(RESOLVE)
  return VK_SUCCESS;
}

static void DestroyInstance(VkInstance instance, const VkAllocationCallbacks *alloc) {
  Object *object = find(instance);
  note(gpus, "instance-destroyed");
  for (unsigned i = 0; i < gpu_count; i++) real_DestroyInstance(object->instances[i], alloc);
}

static VkResult EnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
                                         VkPhysicalDevice *out) {
  uint32_t found = 0;
  for (unsigned i = 0; i < gpu_count; i++) {
    if (fails(&gpus[i], "enumerate") || is_gone(&gpus[i])) continue;
    if (out && found == *count) return VK_INCOMPLETE;
    if (out) {
      real_EnumeratePhysicalDevices(find(instance)->instances[i], &(uint32_t){1}, &out[found]);
      add(out[found], &gpus[i]);
    }
    found++;
  }
  *count = found;
  return VK_SUCCESS;
}

static VkResult EnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t *count,
                                              VkPhysicalDeviceGroupProperties *out) {
  VkPhysicalDevice devices[MAX_GPUS];
  VkResult result = EnumeratePhysicalDevices(instance, count, out ? devices : NULL);
  for (uint32_t i = 0; out && i < *count; i++) {
    out[i].physicalDeviceCount = 1;
    out[i].physicalDevices[0] = devices[i];
  }
  return result;
}

static VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *out) {
  uint32_t room = *count;
  VkResult result = real_EnumerateDeviceExtensionProperties(physical, layer, count, out);
  if (result != VK_SUCCESS || !find(physical)->gpu->bus) return result;
  if (out && *count == room) return VK_INCOMPLETE;
  if (out) out[*count] = (VkExtensionProperties){VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, 2};
  ++*count;
  return VK_SUCCESS;
}

static void disguise(const Gpu *gpu, VkPhysicalDeviceProperties *properties) {
  fails(gpu, "properties");
  strcpy(properties->deviceName, gpu->name);
  properties->vendorID = gpu->vendor;
  properties->deviceID = gpu->device;
  properties->deviceType = gpu->type;
  VkPhysicalDeviceLimits *limits = &properties->limits;
  if (gpu->texture_edge) limits->maxImageDimension2D = gpu->texture_edge;
  if (gpu->storage_buffers) limits->maxPerStageDescriptorStorageBuffers = gpu->storage_buffers;
  if (gpu->timestamp_period) limits->timestampPeriod = gpu->timestamp_period;
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice physical,
                                        VkPhysicalDeviceProperties *out) {
  real_GetPhysicalDeviceProperties(physical, out);
  disguise(find(physical)->gpu, out);
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice physical,
                                         VkPhysicalDeviceProperties2 *out) {
  const Gpu *gpu = find(physical)->gpu;
  real_GetPhysicalDeviceProperties2(physical, out);
  disguise(gpu, &out->properties);
  for (VkBaseOutStructure *next = out->pNext; next; next = next->pNext) {
    if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES) {
      VkPhysicalDeviceDriverProperties *driver = (void *)next;
      strcpy(driver->driverName, "stand-in");
      driver->conformanceVersion = (VkConformanceVersion){gpu->nonconformant ? 0 : 1, 3, 0, 0};
    } else if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT) {
      VkPhysicalDevicePCIBusInfoPropertiesEXT *bus = (void *)next;
      *bus = (VkPhysicalDevicePCIBusInfoPropertiesEXT){bus->sType, bus->pNext, .pciBus = gpu->bus};
    }
  }
}

// wgpu asks for the features; a survey through Vulkan does not.
static void limit_features(const Gpu *gpu, VkPhysicalDeviceFeatures *features) {
  fails(gpu, "features");
  if (gpu->no_bc) features->textureCompressionBC = VK_FALSE;
}

static void GetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out) {
  real_GetPhysicalDeviceFeatures(physical, out);
  limit_features(find(physical)->gpu, out);
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out) {
  real_GetPhysicalDeviceFeatures2(physical, out);
  limit_features(find(physical)->gpu, &out->features);
}

static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                   VkQueueFamilyProperties *out) {
  real_GetPhysicalDeviceQueueFamilyProperties(physical, count, out);
  if (out && find(physical)->gpu->no_compute) out->queueFlags &= ~VK_QUEUE_COMPUTE_BIT;
}

static VkResult GetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                   VkSurfaceKHR surface, VkBool32 *supported) {
  if (fails(find(physical)->gpu, "surface")) return *supported = VK_FALSE, VK_SUCCESS;
  return real_GetPhysicalDeviceSurfaceSupportKHR(physical, family, surface, supported);
}

// Devices

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *alloc, VkDevice *out) {
  Gpu *gpu = find(physical)->gpu;
  if (fails(gpu, "device") || is_gone(gpu)) return VK_ERROR_INITIALIZATION_FAILED;
  VkResult result = real_CreateDevice(physical, info, alloc, out);
  if (result != VK_SUCCESS) return result;
  Object *device = add(*out, gpu);
  device->device = device;
  note(gpu, "device");
  return VK_SUCCESS;
}

static void DestroyDevice(VkDevice device, const VkAllocationCallbacks *alloc) {
  note(find(device)->gpu, "device-destroyed");
  real_DestroyDevice(device, alloc);
}

// Keeps the number of bytes in use in GPU.memory.
static void count_memory(Gpu *gpu, VkDeviceSize taken, VkDeviceSize freed) {
  gpu->allocated += taken - freed;
  FILE *file = is_survey ? NULL : fopen(trigger_path(gpu, "memory"), "w");
  if (file) fprintf(file, "%llu", (unsigned long long)gpu->allocated), fclose(file);
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *alloc, VkDeviceMemory *out) {
  Gpu *gpu = find(device)->gpu;
  if (gpu->memory_mb && gpu->allocated + info->allocationSize > (VkDeviceSize)gpu->memory_mb << 20)
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  // The trigger counts allocations down, and the last of them fails, as does wgpu's second try.
  if (take_trigger(gpu, "allocate") && access(trigger_path(gpu, "allocate"), F_OK) != 0)
    gpu->refusals = 2;
  if (gpu->refusals) return gpu->refusals--, VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkResult result = real_AllocateMemory(device, info, alloc, out);
  if (result != VK_SUCCESS) return result;
  unsigned slot = 0;
  while (allocations[slot].memory)
    if (++slot == MAX_ALLOCATIONS) abort();
  allocations[slot].memory = *out;
  allocations[slot].size = info->allocationSize;
  count_memory(gpu, info->allocationSize, 0);
  return VK_SUCCESS;
}

static void FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *alloc) {
  for (unsigned slot = 0; memory && slot < MAX_ALLOCATIONS; slot++) {
    if (allocations[slot].memory != memory) continue;
    allocations[slot].memory = VK_NULL_HANDLE;
    count_memory(find(device)->gpu, 0, allocations[slot].size);
  }
  real_FreeMemory(device, memory, alloc);
}

static void GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out) {
  real_GetDeviceQueue(device, family, index, out);
  add(*out, find(device)->gpu)->device = find(device);
}

// Unlike a lost GPU, lavapipe would work on, in memory that is then freed. So it finishes first.
static void lose(Object *device) {
  real_DeviceWaitIdle((VkDevice)device->handle);
  device->lost = true;
  note(device->gpu, "lost");
}

// `lose_at` lists the application's submits, counted from 1, as ",3,7,".
static bool loses_now(Gpu *gpu) {
  char number[16];
  snprintf(number, sizeof number, ",%u,", ++gpu->submits);
  bool planned = !is_survey && strstr(gpu->lose_at, number);
  if (planned && gpu->lose_for_good) close(creat(trigger_path(gpu, "gone"), 0644));
  return planned || fails(gpu, "submit") || is_gone(gpu) || take_trigger(gpu, "lose");
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                            VkFence fence) {
  Object *device = find(queue)->device;
  if (!device->lost && loses_now(device->gpu)) lose(device);
  if (device->lost) return VK_ERROR_DEVICE_LOST;
  note(device->gpu, "submit");
  const VkTimelineSemaphoreSubmitInfo *timeline = count ? submits->pNext : NULL;
  for (uint32_t i = 0; timeline && i < timeline->signalSemaphoreValueCount; i++) {
    // A binary semaphore's value is all ones.
    uint64_t value = timeline->pSignalSemaphoreValues[i];
    if (value != UINT64_MAX && value > device->submitted) device->submitted = value;
  }
  return real_QueueSubmit(queue, count, submits, fence);
}

static VkResult WaitSemaphores(VkDevice handle, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
  // It is work that hangs a GPU, so the fault strikes the first wait for the latest work.
  Object *device = find(handle);
  uint64_t value = *info->pValues;
  bool drains = value == device->submitted && value > device->awaited;
  if (!device->lost && drains && take_trigger(device->gpu, "wait")) lose(device);
  if (is_survey && unlink(trigger_path(device->gpu, "trial-wait")) == 0) lose(device);
  if (device->lost) return VK_ERROR_DEVICE_LOST;
  if (drains) device->awaited = value, note(device->gpu, "wait");
  return real_WaitSemaphores(handle, info, timeout);
}

static VkResult DeviceWaitIdle(VkDevice handle) {
  Object *device = find(handle);
  if (!device->lost && take_trigger(device->gpu, "idle")) lose(device);
  return device->lost ? VK_ERROR_DEVICE_LOST : real_DeviceWaitIdle(handle);
}

static VkResult CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos,
                                        const VkAllocationCallbacks *alloc, VkPipeline *out) {
  note(find(device)->gpu, "pipeline");
  return real_CreateGraphicsPipelines(device, cache, count, infos, alloc, out);
}

// Presenting

// Whether another surface of this X11 window already has a swapchain from this driver.
static bool window_in_use(VkSurfaceKHR surface) {
  typedef struct { int platform; void *display; unsigned long window; } XlibSurface;
  static const XlibSurface *owners[MAX_OBJECTS];
  const XlibSurface *wanted = (const XlibSurface *)surface;
  unsigned i = 0;
  while (owners[i] && owners[i]->window != wanted->window) i++;
  if (!owners[i]) owners[i] = wanted;
  return owners[i] != wanted;
}

static VkResult CreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                   const VkAllocationCallbacks *alloc, VkSwapchainKHR *out) {
  Gpu *gpu = find(device)->gpu;
  if (fails(gpu, "swapchain")) return VK_ERROR_SURFACE_LOST_KHR;
  VkResult fault = passing_fault(gpu, "swapchain");
  if (fault) return note(gpu, "swapchain-fault"), fault;
  if (gpu->one_swapchain && window_in_use(info->surface)) return VK_ERROR_NATIVE_WINDOW_IN_USE_KHR;
  note(gpu, "swapchain");
  find(device)->surface_lost = false;
  return real_CreateSwapchainKHR(device, info, alloc, out);
}

static VkResult AcquireNextImageKHR(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout,
                                    VkSemaphore semaphore, VkFence fence, uint32_t *index) {
  Object *device = find(handle);
  if (device->lost) return VK_ERROR_DEVICE_LOST;
  if (device->surface_lost) return VK_ERROR_SURFACE_LOST_KHR;
  VkResult fault = passing_fault(device->gpu, "acquire") ?: take_trigger(device->gpu, "acquire");
  if (fault == VK_ERROR_DEVICE_LOST) lose(device);
  if (fault) return note(device->gpu, "acquire-fault"), fault;
  return real_AcquireNextImageKHR(handle, swapchain, timeout, semaphore, fence, index);
}

static VkResult QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
  Object *device = find(queue)->device;
  if (device->lost) return VK_ERROR_DEVICE_LOST;
  if (fails(device->gpu, "display")) return VK_ERROR_OUT_OF_DATE_KHR;
  // A present that reports a fault still waits for its semaphores and takes the image back.
  VkResult result = real_QueuePresentKHR(queue, info);
  VkResult fault = fails(device->gpu, "present") ? VK_ERROR_SURFACE_LOST_KHR
                                                 : take_trigger(device->gpu, "present");
  fault = fault ?: passing_fault(device->gpu, "present");
  device->surface_lost = fault == VK_ERROR_SURFACE_LOST_KHR;
  if (fault == VK_ERROR_DEVICE_LOST) lose(device);
  note(device->gpu, fault ? "present-fault" : "present");
  return fault ? fault : result;
}

// The loader's entry points

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name);

static PFN_vkVoidFunction hooked(const char *name, PFN_vkVoidFunction real) {
#define MATCH(hook) \
  if (real && (!strcmp(name, "vk" #hook) || !strcmp(name, "vk" #hook "KHR"))) { \
    real_##hook = (PFN_vk##hook)real; \
    return (PFN_vkVoidFunction)hook; \
  }
  HOOKS(MATCH)
  return real;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
  return hooked(name, real_GetDeviceProcAddr(device, name));
}

EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
  return hooked(name, lavapipe_lookup(instance, name));
}

EXPORT PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
  PFN_vkGetInstanceProcAddr lookup = dlsym(lavapipe, "vk_icdGetPhysicalDeviceProcAddr");
  return hooked(name, lookup(instance, name));
}

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  VkResult (*negotiate)(uint32_t *) = dlsym(lavapipe, "vk_icdNegotiateLoaderICDInterfaceVersion");
  return negotiate(version);
}
