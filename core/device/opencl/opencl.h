#pragma once

#include "core/device/device.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120
#include "core/device/opencl/loader.h"

#include <CL/opencl.hpp>

#include <algorithm>

namespace ls {

struct OpenClQueue {
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
};

struct OpenClMemory : Memory {
    mutable cl::Buffer buffer; // making a sub-buffer is not const
};

struct OpenClLaunch : BoundLaunch {
    cl::Kernel kernel;
    cl::NDRange global, local;
    std::vector<cl::Buffer> subBuffers;
};

Fault faultOf(const cl::Error& error);

/// Runs `action` and turns the library's exception into ours.
template <class Action>
auto translatingErrors(Action action) {
    try {
        return action();
    } catch (const cl::Error& error) {
        throw FaultError(faultOf(error));
    }
}

/// Whether the device lacks cl_khr_fp16, but its compiler can be given it; see emulated_half.h.
bool emulatesHalf(const cl::Device& device);

std::unique_ptr<Module> compileOpenCl(const OpenClQueue& target, const Program& program);

} // namespace ls
