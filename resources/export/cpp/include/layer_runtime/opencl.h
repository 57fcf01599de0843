// Runs layers on an OpenCL 1.2 device.
#ifndef LAYER_RUNTIME_1_OPENCL_H
#define LAYER_RUNTIME_1_OPENCL_H

#include "device.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

namespace layer_runtime {

/// Enqueues on the caller's queue, which must be in order and must outlive this object.
class OpenCl : public Device {
public:
    explicit OpenCl(cl_command_queue queue) : Device("opencl"), queue_(queue) {
        cl_command_queue_properties properties = 0;
        check(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context_, &context_, nullptr));
        check(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device_, &device_, nullptr));
        check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr));
        require(!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), "the queue must be in order");
    }

    std::shared_ptr<void> allocate(size_t bytes, const void* contents) override {
        const bool copies = contents && bytes > 0;
        cl_int status = 0;
        cl_mem buffer = clCreateBuffer(context_, copies ? CL_MEM_COPY_HOST_PTR : 0, std::max<size_t>(bytes, 1),
                                       copies ? const_cast<void*>(contents) : nullptr, &status);
        check(status);
        return {buffer, clReleaseMemObject};
    }

    void read(void* data, size_t bytes, void* to) override {
        if (bytes > 0)
            check(clEnqueueReadBuffer(queue_, cl_mem(data), CL_TRUE, 0, bytes, to, 0, nullptr, nullptr));
    }

private:
    static void check(cl_int status) {
        if (status != CL_SUCCESS)
            throw Error("OpenCL error " + std::to_string(status));
    }

    template <class Get>
    static std::string text_from(Get get) {
        size_t bytes = 0;
        check(get(0, nullptr, &bytes));
        std::string text(bytes, '\0');
        check(get(bytes, text.data(), nullptr));
        return text.c_str();
    }

    using Built = std::shared_ptr<_cl_program>;
    using Kernel = std::shared_ptr<_cl_kernel>;

    Built build(const std::string& text, const std::string& options) const {
        const char* source = text.c_str();
        cl_int status = 0;
        const cl_program program = clCreateProgramWithSource(context_, 1, &source, nullptr, &status);
        check(status);
        Built built(program, clReleaseProgram);
        if (clBuildProgram(program, 1, &device_, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
            throw Error("the kernel does not compile:\n" + text_from([&](size_t bytes, void* to, size_t* size) {
                            return clGetProgramBuildInfo(program, device_, CL_PROGRAM_BUILD_LOG, bytes, to, size);
                        }));
        return built;
    }

    static Kernel kernel_of(const Built& program, const std::string& name) {
        const cl_kernel kernel = clCreateKernel(program.get(), name.c_str(), nullptr);
        return kernel ? Kernel(kernel, clReleaseKernel) : nullptr;
    }

    /// The driver leaves typedefs unresolved, so a small kernel is asked what an unknown name means.
    std::optional<Type> type_called(const std::string& name, const std::string& text, const std::string& options) {
        static const char* const names[]{"half",   "ls_bf16", "float", "double", "char", "uchar",
                                         "short",  "ushort",  "int",   "uint",   "long", "ulong"};
        std::string probe = "\nkernel void ls_probe(global int* answer) { *answer = ";
        for (int type = 0; type < 12; ++type) {
            if (name == names[type] || name == "ls_f16")
                return Type(type);
            probe += type < 2 ? "" : "__builtin_types_compatible_p(" + name + ", " + names[type] + ") ? " +
                                         std::to_string(type) + " : ";
        }
        const Kernel kernel = kernel_of(build(text + probe + "-1; }", options), "ls_probe");
        const auto buffer = allocate(sizeof(cl_int), nullptr);
        launch_kernel(kernel, {handle_of(buffer.get())}, {1}, {});
        cl_int type = -1;
        read(buffer.get(), sizeof type, &type);
        return type < 0 ? std::nullopt : std::optional(Type(type));
    }

    void launch_kernel(const Kernel& kernel, const std::vector<std::string>& arguments, const Shape& global,
                       const Shape& local) {
        for (cl_uint index = 0; index < arguments.size(); ++index)
            check(clSetKernelArg(kernel.get(), index, arguments[index].size(), arguments[index].data()));
        const std::vector<size_t> items(global.begin(), global.end()), group(local.begin(), local.end());
        check(clEnqueueNDRangeKernel(queue_, kernel.get(), cl_uint(items.size()), nullptr, items.data(),
                                     group.empty() ? nullptr : group.data(), 0, nullptr, nullptr));
    }

    Entry entry_of(const Kernel& kernel, const std::string& text, const std::string& options) {
        cl_uint count = 0;
        check(clGetKernelInfo(kernel.get(), CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr));
        Entry entry;
        bool takes_local = false;
        for (cl_uint index = 0; index < count; ++index) {
            cl_kernel_arg_address_qualifier space = 0;
            check(clGetKernelArgInfo(kernel.get(), index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, nullptr));
            const std::string type = text_from([&](size_t bytes, void* to, size_t* size) {
                return clGetKernelArgInfo(kernel.get(), index, CL_KERNEL_ARG_TYPE_NAME, bytes, to, size);
            });
            takes_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
            if (!takes_local)
                entry.parameters.push_back([this, type, text, options, known = std::optional<Type>()]() mutable {
                    return known ? known : known = type_called(type.substr(0, type.find('*')), text, options);
                });
        }
        entry.launch = [this, kernel, count, takes_local](std::vector<std::string> arguments, const Launch& launch) {
            if (takes_local)
                check(clSetKernelArg(kernel.get(), count - 1, size_t(std::max<int64_t>(launch.shared, 1)), nullptr));
            launch_kernel(kernel, arguments, launch.global, launch.local);
        };
        return entry;
    }

    Module compile(const Program& program, const std::string& text, const std::set<std::string>& entries) override {
        std::string options = "-cl-kernel-arg-info";
        for (const std::string& option : program.options)
            options += option.find(' ') == std::string::npos ? " " + option : " \"" + option + "\"";
        const Built built = build(text, options);
        Module module;
        module.has_activated = kernel_of(built, activation_marker) != nullptr;
        for (const std::string& name : entries) {
            const Kernel kernel = kernel_of(built, name);
            if (kernel)
                module.entries[name] = entry_of(kernel, text, options);
        }
        return module;
    }

    cl_command_queue queue_;
    cl_context context_ = nullptr;
    cl_device_id device_ = nullptr;
};

} // namespace layer_runtime

#endif
